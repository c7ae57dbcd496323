#include "miner/console/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace dagmine {
namespace {

bool is_harmless(char32_t code) {
  const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
  const bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  const bool invalid = (code >= 0xd800 && code < 0xe000) || code > 0x10ffff;
  return !control && !reorders && !invalid;
}

/// The length of the first character, or 0 if it is not well-formed and harmless.
std::size_t printable_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length == 0) return is_harmless(lead) ? 1 : 0;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = lead & (0x7fU >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xc0) != 0x80) return 0;
    code = code << 6 | (next & 0x3f);
  }
  constexpr std::array<char32_t, 5> least_for_length{0, 0, 0x80, 0x800, 0x10000};
  return code >= least_for_length[length] && is_harmless(code) ? length : 0;
}

struct Console {
  Console() { logger.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v"); }

  void erase_footer() const {
    if (!footer.empty()) std::fputs("\r\x1b[K", stderr);
  }
  void draw_footer() const { std::fputs(footer.c_str(), stderr); }

  std::mutex mutex;
  spdlog::logger logger{"",
                        std::make_shared<spdlog::sinks::ansicolor_stderr_sink_st>(
                            std::getenv("NO_COLOR") != nullptr ? spdlog::color_mode::never
                                                               : spdlog::color_mode::automatic)};
  std::string footer;
};

/// Never destroyed, because a background thread may log while the process ends.
Console& console() {
  static auto* const instance = new Console;
  return *instance;
}

spdlog::level::level_enum to_spdlog(log::Level level) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err};
  return levels.at(static_cast<std::size_t>(level));
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = printable_length(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

void log::set_level(Level level) {
  console().logger.set_level(to_spdlog(level));
}

void log::write(Level level, fmt::string_view format, fmt::format_args args) {
  Console& out = console();
  if (!out.logger.should_log(to_spdlog(level))) return;
  const std::string line = printable(fmt::vformat(format, args));
  const std::scoped_lock lock(out.mutex);
  out.erase_footer();
  out.logger.log(to_spdlog(level), spdlog::string_view_t(line));
  out.draw_footer();
}

bool log::is_terminal() {
  const char* const kind = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void log::set_footer(std::string_view text) {
  if (!is_terminal()) return;
  Console& out = console();
  const std::scoped_lock lock(out.mutex);
  out.erase_footer();
  out.footer = printable(text).substr(0, terminal_columns() - 1);  // A wrapped line would stay.
  out.draw_footer();
}

}  // namespace dagmine
