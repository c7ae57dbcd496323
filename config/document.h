// From a file as people save it to JSON.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace dagmine::config {

inline constexpr std::size_t max_file_bytes = std::size_t{1024} * 1024;
inline constexpr std::size_t max_nesting = 32;

/// Takes UTF-8 or UTF-16, comments and trailing commas. Throws `Error`, naming the line and never
/// quoting it, as it may hold a password.
nlohmann::json parse_document(std::string_view bytes);

/// Keys, and values that are names, compare in this form: trimmed and in lower case.
std::string normal_name(std::string_view text);

}  // namespace dagmine::config
