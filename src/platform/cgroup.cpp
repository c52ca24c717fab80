// The files are described in cgroups(7) and proc(5).
#include "platform/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

namespace manyview::platform {
namespace {

namespace fs = std::filesystem;

bool lists(const std::string& comma_list, const std::string& name) {
  return ("," + comma_list + ",").find("," + name + ",") != std::string::npos;
}

/// The process's group under a controller of v1, or in v2 when `controller` is empty.
std::optional<fs::path> own_group(const fs::path& root, const std::string& controller) {
  std::ifstream file(root / "proc/self/cgroup");
  std::string number;
  std::string controllers;
  std::string group;
  while (std::getline(file, number, ':') && std::getline(file, controllers, ':') &&
         std::getline(file, group)) {
    if (lists(controllers, controller)) return group;
  }
  return {};
}

// No limit is written as "max" or -1.
void tighten(CgroupLimits& limits, const fs::path& folder) {
  for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
    if (double bytes = 0; std::ifstream(folder / name) >> bytes && bytes > 0) {
      limits.memory_bytes = std::min(limits.memory_bytes, bytes);
    }
  }
  double quota = 0;
  double period = 0;
  if (!(std::ifstream(folder / "cpu.max") >> quota >> period)) {
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) limits.cpus = std::min(limits.cpus, quota / period);
}

/// A mount shows the groups from `top` down, and a container's `top` is its own group.
void tighten_down_to(CgroupLimits& limits, fs::path folder, const fs::path& top,
                     const fs::path& group) {
  const fs::path below = group.lexically_relative(top);
  if (below.empty() || *below.begin() == "..") return;
  tighten(limits, folder);
  for (const fs::path& step : below) tighten(limits, folder /= step);
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    std::istringstream fields(line);
    std::string unused;
    std::string top;
    std::string mount;
    std::string type;
    std::string options;
    fields >> unused >> unused >> unused >> top >> mount;
    while (fields >> unused && unused != "-") {
    }
    fields >> type >> unused >> options;
    for (const std::string controller : {"", "memory", "cpu"}) {
      const bool serves =
          controller.empty() ? type == "cgroup2" : type == "cgroup" && lists(options, controller);
      if (const auto group = serves ? own_group(root, controller) : std::nullopt) {
        tighten_down_to(limits, root / fs::path(mount).relative_path(), top, *group);
      }
    }
  }
  return limits;
}

}  // namespace manyview::platform
