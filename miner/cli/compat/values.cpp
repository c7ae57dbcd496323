#include "miner/cli/compat/values.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <set>
#include <utility>

#include "base/text.h"
#include "config/coin_names.h"
#include "config/values.h"

namespace dagmine::compat {
namespace {

/// The values, whether spaces or commas are between them.
std::vector<std::string> list_of(const Word& word) {
  std::vector<std::string> list;
  for (std::string value : word.values) {
    std::ranges::replace(value, ' ', ',');
    for (const std::string& each : split(value, ',')) {
      if (!each.empty()) list.push_back(each);
    }
  }
  if (list.empty()) throw std::invalid_argument("its value is missing");
  return list;
}

bool toggle_of(std::string_view text) {
  if (const auto is_on = parse_toggle(text)) return *is_on;
  config::refuse_value(text, "is not on or off");
}

/// A toggle with no value is on.
bool is_on(const Word& word) {
  return word.values.empty() || toggle_of(word.value());
}

std::optional<unsigned> number_of(std::string_view text) {
  unsigned number = 0;
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && stop == text.end() ? std::optional(number) : std::nullopt;
}

/// Another miner's word for a dialect, and the scheme that forces it.
using DialectNames = std::initializer_list<std::pair<std::string_view, const char*>>;

PoolValue dialect_of(const Word& word, const std::string& value, DialectNames names) {
  std::string known;
  for (const auto& [name, scheme] : names) {
    if (lower_case(value) == name) return {word.typed, scheme};
    known.append(known.empty() ? "" : ", ") += name;
  }
  config::refuse_value(
      value, "is not one of " + known + "; leave the flag out, and the dialect is detected");
}

void add_dialects(const Word& word, Line& line, DialectNames names) {
  for (const std::string& value : list_of(word)) {
    line.dialects.push_back(dialect_of(word, value, names));
  }
}

/// No scheme forces Phoenix's 1 and 3, so those are detected.
PoolValue phoenix_dialect_of(const Word& word) {
  return dialect_of(word, word.value(),
                    {{"1", "stratum"},
                     {"2", "stratum1"},
                     {"3", "stratum"},
                     {"4", "stratum2"},
                     {"5", "stratum3"}});
}

/// GMiner has both back ends on, and turns one off with a 0.
void backend(const Word& word, Line& line, const char* own, const char* other) {
  if (word.values.empty() || word.is_joined) return line.add(word, own);
  if (is_on(word)) return;
  if (std::exchange(line.has_backend_off, true)) {
    throw std::invalid_argument("the other back end is off too; for the CPU, give --backend cpu");
  }
  line.add(word, other);
}

struct TemperatureRange {
  unsigned stop = 0;
  std::optional<unsigned> resume;

  auto operator<=>(const TemperatureRange&) const = default;
};

/// "70", or Rigel's "tc[60-70]" for the core or "tm[95-105]" for the memory.
TemperatureRange temperature_range(std::string_view text) {
  if (const auto stop = number_of(text)) return {*stop};
  if ((text.starts_with("tc[") || text.starts_with("tm[")) && text.ends_with(']')) {
    const auto ends = split(text.substr(3, text.size() - 4), '-');
    const auto resume = number_of(ends.front());
    const auto stop = number_of(ends.back());
    if (ends.size() == 2 && resume && stop) return {*stop, resume};
  }
  config::refuse_value(text, "is not a temperature such as 80, or a range such as tc[60-70]");
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::optional<bool> parse_toggle(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "on" || word == "true" || word == "1") return true;
  if (word == "off" || word == "false" || word == "0") return false;
  return std::nullopt;
}

bool looks_like_pool(std::string_view text) {
  if (text.find("://") != npos) return true;
  const std::size_t colon = text.rfind(':');
  if (colon == npos || !is_decimal(split(text.substr(colon + 1), '/').front())) return false;
  const std::string_view host = text.substr(0, colon);
  return host.find('.') != npos || host.ends_with(']') || host.ends_with("localhost");
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool is_config(const std::string& value) {
  return is_file(value) || !(value == "0" || value == "1" || config::find_known_coin(value));
}

void config_coin_or_color(const Word& word, Line& line) {
  if (is_config(word.value())) return line.add(word, "--config", word.values);
  if (parse_toggle(word.value())) return color(word, line);
  line.add(word, "--coin", word.values);
}

void url_or_trace(const Word& word, Line& line) {
  line.add(word, word.values.empty() ? "--trace-protocol" : "--url", word.values);
}

void password_or_pools(const Word& word, Line& line) {
  if (!line.has_pool_after_p || !looks_like_pool(word.value())) {
    return line.add(word, "--pass", word.values);
  }
  for (const std::string& url : word.values) line.add(word, "--url", {url});
}

void worker_wallet_or_watchdog(const Word& word, Line& line) {
  if (line.has_server && (word.value() == "0" || word.value() == "1")) {
    return line.warn(word, "ignored, as beside --server it is GMiner's watchdog; see --worker");
  }
  line.add(word, line.has_pool_after_p && !line.has_user ? "--user" : "--worker", word.values);
}

void worker_or_retries(const Word& word, Line& line) {
  if (line.has_pool_after_p) return line.add(word, "--worker", word.values);
  line.warn(word, "ignored, as dagmine retries on its own schedule; a rig's name is --worker");
}

void temperatures_or_threads(const Word& word, Line& line) {
  if (line.has_server) return temperatures(word, line);
  line.add(word, "--cpu-threads", word.values);
}

void port(const Word& word, Line& line) {
  if (!is_decimal(word.value())) config::refuse_value(word.value(), "is not a port's number");
  line.ports.push_back({word.typed, word.value()});
}

void tls(const Word& word, Line& line) {
  for (const std::string& value : word.values.empty() ? split("on", ',') : list_of(word)) {
    line.transports.push_back({word.typed, toggle_of(value) ? "ssl" : "tcp"});
  }
}

void tls_checks(const Word& word, Line& /*line*/) {
  if (!is_on(word)) throw std::invalid_argument(std::string(tls_checks_stay_on));
}

void dialect_by_name(const Word& word, Line& line) {
  add_dialects(word, line,
               {{"proxy", "stratum1"},
                {"ethproxy", "stratum1"},
                {"stratum", "stratum2"},
                {"ethv1", "stratum2"}});
}

void phoenix_dialect(const Word& word, Line& line) {
  line.dialects.push_back(phoenix_dialect_of(word));
}

void srbminer_dialect(const Word& word, Line& line) {
  add_dialects(word, line, {{"0", "stratum1"}, {"1", "stratum2"}, {"2", "stratum2"}});
}

void backup_dialect(const Word& word, Line& line) {
  line.backup.dialect = phoenix_dialect_of(word);
}

void cuda(const Word& word, Line& line) {
  backend(word, line, "-U", "-G");
}

void opencl(const Word& word, Line& line) {
  backend(word, line, "-G", "-U");
}

void amd(const Word& word, Line& line) {
  line.add(word, "-G");
  line.warn(word, "taken as --backend opencl, which also finds cards that are not AMD's; see -d");
}

void vendor(const Word& word, Line& /*line*/) {
  if (is_on(word) && !word.values.empty()) return;
  throw std::invalid_argument(
      "choose cards with --devices, or all of NVIDIA's with --backend cuda");
}

void cpu(const Word& word, Line& line) {
  line.add(word, "--backend", {"cpu"});
}

void devices(const Word& word, Line& line) {
  const std::string name = word.values.size() == 1 ? lower_case(word.value()) : "";
  if (name == "all") return;
  if (name == "nvidia") return line.add(word, "-U");
  if (name == "amd") return amd(word, line);
  for (const std::string& value : word.values) line.add(word, "--devices", {value});
}

void phoenix_devices(const Word& word, Line& line) {
  std::vector<std::string> numbers = list_of(word);
  if (word.value().find(',') == npos) {  // Then each digit is a card.
    numbers.clear();
    for (const char digit : word.value()) numbers.emplace_back(1, digit);
  }
  for (const std::string& text : numbers) {
    const auto number = number_of(text);
    if (!number || *number < line.first_gpu) {
      config::refuse_value(word.value(),
                           "is not a list of cards such as 134 or 1,3,4, counted from " +
                               std::to_string(line.first_gpu));
    }
    line.add(word, "--devices", {std::to_string(*number - line.first_gpu)});
  }
}

namespace {

std::optional<TemperatureRange> lowest_limit(const Word& word, Line& line,
                                             const std::vector<std::string>& values) {
  std::set<TemperatureRange> ranges;
  for (const std::string& value : values) {
    // Both stand for a card with no limit.
    if (value != "_" && value != "0") ranges.insert(temperature_range(value));
  }
  if (ranges.empty()) return std::nullopt;
  const TemperatureRange& lowest = *ranges.begin();
  if (ranges.size() > 1) {
    line.warn(word, "every card gets the lowest of these limits, " + std::to_string(lowest.stop));
  }
  return lowest;
}

void limit_memory(const Word& word, Line& line, const std::vector<std::string>& values) {
  if (const auto lowest = lowest_limit(word, line, values)) {
    line.add(word, "--tstop-memory", {std::to_string(lowest->stop)});
  }
}

}  // namespace

void temperatures(const Word& word, Line& line) {
  std::vector<std::string> of_core;
  std::vector<std::string> of_memory;
  for (const std::string& value : list_of(word)) {
    // Rigel joins a card's two ranges.
    const std::size_t second = std::min(value.find("]t"), value.size() - 1) + 1;
    for (const std::string& part : {value.substr(0, second), value.substr(second)}) {
      if (!part.empty()) (part.starts_with("tm[") ? of_memory : of_core).push_back(part);
    }
  }
  limit_memory(word, line, of_memory);
  const auto lowest = lowest_limit(word, line, of_core);
  if (!lowest) return;
  line.add(word, "--tstop", {std::to_string(lowest->stop)});
  if (lowest->resume) line.add(word, "--tstart", {std::to_string(*lowest->resume)});
}

void memory_temperatures(const Word& word, Line& line) {
  limit_memory(word, line, list_of(word));
}

void temperature_sensor(const Word& word, Line& /*line*/) {
  if (lower_case(word.value()) == "edge") return;
  throw std::invalid_argument(std::string(only_pausing_limits));
}

void http_address(const Word& word, Line& line) {
  const std::string address = word.value() == "0" ? "off" : word.value();
  line.add(word, "--api-bind", {is_decimal(address) ? "127.0.0.1:" + address : address});
}

void no_color(const Word& word, Line& line) {
  if (is_on(word)) line.add(word, "--no-color");
}

void color(const Word& word, Line& line) {
  if (!is_on(word)) line.add(word, "--no-color");
}

void benchmark_of_epoch(const Word& word, Line& line) {
  line.add(word, "--benchmark");
  if (!word.values.empty()) line.add(word, "--epoch", word.values);
}

void time_limit(const Word& word, Line& line) {
  if (word.value() != "0") line.add(word, "--duration", word.values);
}

}  // namespace dagmine::compat
