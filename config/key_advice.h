// What to write in place of a key that a config does not have.
#pragma once

#include <string>
#include <vector>

namespace dagmine::config {

/// `key` is in its normal form, and `known` are the keys of the object that holds it.
std::string advice_on_key(const std::string& key, const std::vector<std::string>& known);

}  // namespace dagmine::config
