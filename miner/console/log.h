// The log, on standard error. Any thread may write to it.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace dagmine {

/// Writes control characters, direction overrides and invalid UTF-8 as `\xNN`, so that text from
/// a pool or a driver can neither forge a line nor steer a terminal.
std::string printable(std::string_view text);

namespace log {

enum class Level { debug, info, warning, error };

/// Lines below this level are left out. It starts as `info`.
void set_level(Level level);

/// The whole line goes through `printable`.
void write(Level level, fmt::string_view format, fmt::format_args args);

template <typename... Args>
void debug(fmt::format_string<const Args&...> format, const Args&... args) {
  write(Level::debug, format, fmt::make_format_args(args...));
}

template <typename... Args>
void info(fmt::format_string<const Args&...> format, const Args&... args) {
  write(Level::info, format, fmt::make_format_args(args...));
}

template <typename... Args>
void warning(fmt::format_string<const Args&...> format, const Args&... args) {
  write(Level::warning, format, fmt::make_format_args(args...));
}

template <typename... Args>
void error(fmt::format_string<const Args&...> format, const Args&... args) {
  write(Level::error, format, fmt::make_format_args(args...));
}

/// Whether the log goes to a terminal that can redraw a line.
bool is_terminal();
/// On a terminal, keeps `text` below the last line. Empty text removes it.
void set_footer(std::string_view text);

}  // namespace log
}  // namespace dagmine
