#include "miner/console/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/sinks/rotating_file_sink.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <deque>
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

constexpr std::size_t max_events = 100;
constexpr std::size_t max_event_bytes = 500;
constexpr std::size_t rotated_files = 4;

/// systemd names the stream that it connected. A redirection since then makes that another.
bool goes_to_journal() {
  const char* const stream = std::getenv("JOURNAL_STREAM");
  struct stat file{};
  return stream != nullptr && fstat(STDERR_FILENO, &file) == 0 &&
         stream == fmt::format("{}:{}", file.st_dev, file.st_ino);
}

/// `text` is printable, so it has no control characters.
std::string json_escaped(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

struct Console {
  Console() { configure({}); }

  void configure(const log::Options& options) {
    const char* const pattern =
        options.is_json ? R"({"time":"%Y-%m-%dT%H:%M:%S.%e%z","level":"%l","message":"%v"})"
                        : "%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v";
    const bool has_color =
        options.has_color && !options.is_json && std::getenv("NO_COLOR") == nullptr;
    std::vector<spdlog::sink_ptr> sinks{std::make_shared<spdlog::sinks::ansicolor_stderr_sink_st>(
        has_color ? spdlog::color_mode::automatic : spdlog::color_mode::never)};
    // The journal keeps the time and the level itself.
    sinks[0]->set_pattern(is_journal && !options.is_json ? "%v" : pattern);
    if (!options.file.empty()) {
      sinks.push_back(std::make_shared<spdlog::sinks::rotating_file_sink_st>(
          options.file, options.file_bytes, rotated_files));
      sinks[1]->set_pattern(pattern);
    }
    logger.sinks() = std::move(sinks);
    logger.flush_on(spdlog::level::debug);
    is_json = options.is_json;
  }

  void erase_footer() const {
    if (!footer.empty()) std::fputs("\r\x1b[K", stderr);
  }
  void draw_footer() const { std::fputs(footer.c_str(), stderr); }

  std::mutex mutex;
  spdlog::logger logger{""};
  bool is_journal = goes_to_journal();
  bool is_json = false;
  std::string footer;
  std::deque<log::Event> events;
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

std::string_view log::to_string(Level level) {
  constexpr std::array names{"debug", "info", "warning", "error"};
  return names.at(static_cast<std::size_t>(level));
}

void log::configure(const Options& options) {
  const std::scoped_lock lock(console().mutex);
  try {
    console().configure(options);
  } catch (const spdlog::spdlog_ex& error) {
    throw std::runtime_error(std::string("log.file (--log-file): ") + error.what());
  }
}

std::vector<log::Event> log::recent_events() {
  const std::scoped_lock lock(console().mutex);
  return {console().events.begin(), console().events.end()};
}

void log::write(Level level, fmt::string_view format, fmt::format_args args, bool is_notice) {
  Console& out = console();
  const bool is_event = is_notice || level >= Level::warning;
  const bool is_shown = out.logger.should_log(to_spdlog(level));
  if (!is_event && !is_shown) return;
  const std::string line = printable(fmt::vformat(format, args));
  const std::scoped_lock lock(out.mutex);
  if (is_event) {
    out.events.push_back(
        {std::chrono::system_clock::now(), level, line.substr(0, max_event_bytes)});
    if (out.events.size() > max_events) out.events.pop_front();
  }
  if (!is_shown) return;
  out.erase_footer();
  constexpr std::array syslog_priorities{"<7>", "<6>", "<4>", "<3>"};
  if (out.is_journal) std::fputs(syslog_priorities.at(static_cast<std::size_t>(level)), stderr);
  out.logger.log(to_spdlog(level), spdlog::string_view_t(out.is_json ? json_escaped(line) : line));
  out.draw_footer();
}

bool log::is_terminal() {
  const char* const kind = std::getenv("TERM");
  const std::scoped_lock lock(console().mutex);
  return !console().is_json && isatty(STDERR_FILENO) != 0 &&
         (kind == nullptr || std::string_view(kind) != "dumb");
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
