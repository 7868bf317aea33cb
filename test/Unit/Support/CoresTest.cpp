//===- CoresTest.cpp - The quota of control groups ------------------------===//

#include "logos/Support/Cores.h"

#include "llvm/Support/FileSystem.h"
#include "gtest/gtest.h"

#include <filesystem>
#include <fstream>

namespace {
/// A folder that stands for /proc/self, with the hierarchies inside it.
struct CoreQuota : testing::Test {
  void SetUp() override {
    llvm::SmallString<128> path;
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("cores", path));
    root = path.str();
  }
  void TearDown() override { std::filesystem::remove_all(root); }

  void write(const std::string &name, const std::string &text) const {
    std::filesystem::path path = root + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    std::ofstream(path) << text << "\n";
  }
  std::optional<int64_t> find() const { return logos::findCoreQuota(root); }

  std::string root;
};
} // namespace

TEST_F(CoreQuota, IsTheLeastOfAGroupAndThoseAboveIt) {
  EXPECT_EQ(find(), std::nullopt);
  write("cgroup", "0::/pod/app");
  write("mountinfo", "21 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                     "30 21 0:26 / " +
                         root + "/v2 rw shared:4 - cgroup2 cgroup2 rw");
  write("v2/pod/app/cpu.max", "max 100000");
  EXPECT_EQ(find(), std::nullopt);
  write("v2/pod/app/cpu.max", "650000 100000");
  EXPECT_EQ(find(), 7);
  write("v2/pod/cpu.max", "150000 50000");
  write("v2/other/cpu.max", "100000 100000");
  EXPECT_EQ(find(), 3);
  write("v2/cpu.max", "1000 100000");
  EXPECT_EQ(find(), 1);
}

TEST_F(CoreQuota, IsFoundInAContainersPartOfVersion1) {
  write("cgroup", "5:cpuset:/elsewhere\n4:cpu,cpuacct:/docker/a1\n0::/");
  write("mountinfo", "31 21 0:27 /docker/a1 " + root +
                         "/v1 ro - cgroup cgroup rw,cpu,cpuacct");
  write("v1/cpu.cfs_period_us", "100000");
  write("v1/cpu.cfs_quota_us", "-1");
  EXPECT_EQ(find(), std::nullopt);
  write("v1/cpu.cfs_quota_us", "400000");
  EXPECT_EQ(find(), 4);
}
