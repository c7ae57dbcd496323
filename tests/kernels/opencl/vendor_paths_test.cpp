// The code paths for cards that a build machine lacks, compiled by clang. They are not run.
#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "tests/kernels/gpu/all_sources.h"
#include "tests/support/temp_folder.h"

namespace dagmine {
namespace {

using testing::HasSubstr;

class VendorPaths : public testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(DAGMINE_CLANG).ends_with("NOTFOUND")) GTEST_SKIP() << "skipped: no clang";
  }

  /// The assembly, or the compiler's complaints.
  std::string compile(const gpu::Source& source, const std::string& flags) {
    const std::string input = temp_.path() / "kernel.cl";
    const std::string output = temp_.path() / "kernel.s";
    std::ofstream(input) << source.text;
    const std::string command =
        DAGMINE_CLANG " -S -O2 -Werror -o - " + flags + " '" + input + "' > '" + output + "' 2>&1";
    const int status = std::system(command.c_str());
    std::string text = (std::ostringstream() << std::ifstream(output).rdbuf()).str();
    EXPECT_EQ(status, 0) << text;
    return text;
  }

 private:
  test::TempFolder temp_;
};

TEST_F(VendorPaths, AmdPermuteCompilesForWavefrontsOf64And32) {
  for (const std::string chip : {"gfx803", "gfx1030"}) {
    for (const gpu::Source& source : test::all_sources(gpu::amd_permute)) {
      const std::string assembly =
          compile(source, "-cl-std=CL1.2 -target amdgcn-amd-amdhsa -nogpulib -mcpu=" + chip);
      if (source.text.find("team_shuffle(mine") != std::string::npos ||
          source.large_local_bytes != 0) {
        EXPECT_THAT(assembly, HasSubstr("ds_bpermute_b32"));
      }
    }
  }
}

TEST_F(VendorPaths, SubgroupPathsCompile) {
  const std::string spir = " -target spir64 -emit-llvm -cl-no-stdinc -include opencl-c.h";
  EXPECT_THAT(compile(test::all_sources(gpu::intel_subgroups)[1], "-cl-std=CL1.2" + spir),
              HasSubstr("intel_sub_group_shuffle"));
  EXPECT_THAT(compile(test::all_sources(gpu::subgroups)[1], "-cl-std=CL2.0" + spir),
              HasSubstr("sub_group_shuffle"));
}

}  // namespace
}  // namespace dagmine
