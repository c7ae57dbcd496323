#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <string_view>

namespace dagmine::test {

inline constexpr std::string_view no_reference_data =
    "skipped: DAGMINE_REFERENCE_DATA does not name a folder with vectors/ and samples/";

/// A file of the published vectors or samples, which are kept outside the project.
inline std::optional<std::filesystem::path> reference_file(std::string_view name) {
  const char* folder = std::getenv("DAGMINE_REFERENCE_DATA");
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return std::filesystem::path(folder) / name;
}

}  // namespace dagmine::test
