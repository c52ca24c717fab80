#pragma once

#include <filesystem>
#include <limits>

namespace manyview::platform {

/// What a container or a job scheduler allows this process. Infinite where nothing is set.
struct CgroupLimits {
  double memory_bytes = std::numeric_limits<double>::infinity();
  double cpus = std::numeric_limits<double>::infinity();  ///< The quota of CPU time, in cores.
};

/// The tightest limits of the process's cgroups and of all those above them, in v1 and v2.
/// `root` holds the folders proc and sys.
[[nodiscard]] CgroupLimits read_cgroup_limits(const std::filesystem::path& root);

}  // namespace manyview::platform
