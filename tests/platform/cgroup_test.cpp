#include "platform/cgroup.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <random>
#include <string>

#ifdef __linux__

namespace manyview::platform {
namespace {

namespace fs = std::filesystem;

class Cgroups : public ::testing::Test {
 protected:
  ~Cgroups() override { fs::remove_all(root_); }

  void put(const std::string& path, const std::string& text) const {
    fs::create_directories((root_ / path).parent_path());
    std::ofstream(root_ / path) << text << '\n';
  }
  [[nodiscard]] CgroupLimits limits() const { return read_cgroup_limits(root_); }

 private:
  fs::path root_ =
      fs::temp_directory_path() / ("manyview-cgroups-" + std::to_string(std::random_device()()));
};

TEST_F(Cgroups, AJobOfSlurmLimitsItsTasksInV2) {
  put("proc/self/cgroup", "0::/slurm/job_7/step_0/task_0");
  put("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
  put("sys/fs/cgroup/slurm/memory.max", "9000");
  put("sys/fs/cgroup/slurm/job_7/memory.max", "4000");
  put("sys/fs/cgroup/slurm/job_7/step_0/cpu.max", "250000 100000");
  put("sys/fs/cgroup/slurm/job_7/step_0/task_0/memory.max", "max");
  put("sys/fs/cgroup/slurm/job_7/step_0/task_0/cpu.max", "max 100000");
  put("sys/fs/cgroup/slurm/job_8/memory.max", "10");
  EXPECT_EQ(limits().memory_bytes, 4000);
  EXPECT_EQ(limits().cpus, 2.5);
}

TEST_F(Cgroups, EachControllerOfV1HasItsOwnGroup) {
  put("proc/self/cgroup", "5:cpuset:/other\n4:memory:/job/step\n3:cpu,cpuacct:/a:b/step\n0::/");
  put("proc/self/mountinfo",
      "31 30 0:27 / /cgroup/memory rw - cgroup cgroup rw,memory\n"
      "32 30 0:28 / /cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
      "33 30 0:29 / /cgroup/unified rw - cgroup2 cgroup2 rw");
  put("cgroup/memory/job/memory.limit_in_bytes", "8000");
  put("cgroup/memory/job/step/memory.limit_in_bytes", "9223372036854771712");
  for (const std::string group : {"a:b", "a:b/step", "other"}) {
    put("cgroup/cpu,cpuacct/" + group + "/cpu.cfs_period_us", "50000");
  }
  put("cgroup/cpu,cpuacct/a:b/cpu.cfs_quota_us", "150000");
  put("cgroup/cpu,cpuacct/a:b/step/cpu.cfs_quota_us", "-1");
  put("cgroup/cpu,cpuacct/other/cpu.cfs_quota_us", "1000");
  EXPECT_EQ(limits().memory_bytes, 8000);
  EXPECT_EQ(limits().cpus, 3);
}

TEST_F(Cgroups, AContainerMountsOnlyItsOwnGroup) {
  put("proc/self/cgroup", "4:memory:/docker/abc");
  put("proc/self/mountinfo",
      "31 30 0:27 /docker/abc /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory\n"
      "32 30 0:27 /docker/xyz /neighbour ro - cgroup cgroup rw,memory");
  put("sys/fs/cgroup/memory/memory.limit_in_bytes", "500");
  put("neighbour/memory.limit_in_bytes", "5");
  EXPECT_EQ(limits().memory_bytes, 500);
  EXPECT_TRUE(std::isinf(limits().cpus));
}

TEST_F(Cgroups, WithoutThemThereIsNoLimit) {
  EXPECT_TRUE(std::isinf(limits().memory_bytes));
  EXPECT_TRUE(std::isinf(limits().cpus));
}

}  // namespace
}  // namespace manyview::platform

#endif
