#include "kernels/opencl/icd.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace dagmine::opencl {

std::vector<std::string> icd_files() {
  if (std::getenv("OCL_ICD_FILENAMES") != nullptr) return {};
  const char* chosen = std::getenv("OCL_ICD_VENDORS");
  std::vector<std::string> files;
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(
           chosen != nullptr ? chosen : "/etc/OpenCL/vendors", no_folder)) {
    if (entry.path().extension() == ".icd") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void use_only(const std::string& icd_file) {
  if (icd_file.empty()) return;
  std::string library;
  std::getline(std::ifstream(icd_file), library);
  // ocl-icd takes a file here. Khronos's loader finds no folder of that name, and reads the other.
  setenv("OCL_ICD_VENDORS", icd_file.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", library.c_str(), 1);
}

}  // namespace dagmine::opencl
