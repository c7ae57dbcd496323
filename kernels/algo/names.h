// Tables whose rows people pick by a lower-case name.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

namespace dagmine {

/// Null if no row has that name, in whatever letter case.
template <class Entry>
const Entry* find_named(std::span<const Entry> table, std::string_view Entry::* name,
                        std::string_view wanted) {
  const auto lower = [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  };
  for (const Entry& entry : table) {
    if (std::ranges::equal(wanted, entry.*name, {}, lower)) return &entry;
  }
  return nullptr;
}

/// With commas between them.
template <class Entry>
std::string list_names(std::span<const Entry> table, std::string_view Entry::* name) {
  std::string names;
  for (const Entry& entry : table) {
    if (!names.empty()) names += ", ";
    names += entry.*name;
  }
  return names;
}

}  // namespace dagmine
