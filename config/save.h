#pragma once

#include <string>

#include "config/config.h"

namespace dagmine::config {

/// A config file that gives the same settings from any folder. It holds the secrets, and leaves out
/// what is as by default. Throws `Error` for a password that a file cannot hold.
std::string to_file_text(const Config& config);

}  // namespace dagmine::config
