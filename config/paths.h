// The files and folders that settings name.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "config/config.h"

namespace dagmine::config {

/// "~/" is the home folder. Throws std::invalid_argument.
std::filesystem::path parse_path(std::string_view text);
/// Takes every relative path from `folder`.
void anchor_paths(Config& config, const std::filesystem::path& folder);
/// Up to `limit_bytes` of a file. Throws std::invalid_argument.
std::string read_start(const std::filesystem::path& path, std::size_t limit_bytes);

}  // namespace dagmine::config
