// Earlier results from files, and reports into files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <vector>

#include "miner/bench/results.h"

namespace dagmine::bench {

inline constexpr std::uint64_t max_file_bytes = 32 * mib;

/// dagmine's JSON or a dagSimCL table, in UTF-8 or UTF-16. Throws std::invalid_argument, naming the
/// file.
std::vector<Series> read_results(const std::filesystem::path& path);

/// Throws std::invalid_argument if `write_report` is sure to fail. It changes nothing.
void check_writable(const std::filesystem::path& path);

/// An earlier file stays whole until the new one is. Throws std::runtime_error.
void write_report(const std::filesystem::path& path, std::string_view content);

}  // namespace dagmine::bench
