#include "miner/commands/habits.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <span>

#include "config/options.h"
#include "kernels/algo/epoch.h"
#include "pool/text.h"

namespace dagmine {
namespace {

/// A flag with its value, or a word that stands alone.
struct Word {
  std::string name;
  std::optional<std::string> value;
};
using Words = std::vector<Word>;

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

/// Without this, `-pool` would be read as `-p ool`.
std::string own_name(const std::string& name) {
  static const std::map<std::string, std::string> synonyms{
      {"--algorithm", "--algo"}, {"-coin", "--coin"},         {"--pool", "--url"},
      {"-pool", "--url"},        {"-epool", "--url"},         {"--wallet", "--user"},
      {"-wal", "--user"},        {"-ewal", "--user"},         {"--password", "--pass"},
      {"-pass", "--pass"},       {"-epsw", "--pass"},         {"-worker", "--worker"},
      {"-eworker", "--worker"},  {"--nocolor", "--no-color"}, {"--logfile", "--log-file"},
      {"-tstop", "--tstop"},     {"-tstart", "--tstart"},     {"--cuda", "-U"},
      {"--opencl", "-G"},        {"-M", "--benchmark"}};
  const auto found = synonyms.find(name);
  return found == synonyms.end() ? name : found->second;
}

bool is_overclocking(const std::string& flag) {
  std::string name = pool::lower_case(flag);
  std::ranges::replace(name, '_', '-');
  // Each miner spells these in its own way. With one dash, `-wfan1` may name a worker.
  constexpr std::array stems{"clock",   "clk",     "core-offset", "mem-offset",
                             "coffset", "moffset", "plimit",      "power-limit",
                             "fan",     "volt",    "vddc"};
  const auto is_in_name = [&](const char* stem) { return name.find(stem) != std::string::npos; };
  if (flag.starts_with("--") && std::ranges::any_of(stems, is_in_name)) return true;
  std::erase(name, '-');
  return flag.starts_with('-') &&
         is_one_of(name,
                   {"cclock",    "mclock",   "cclk",       "mclk",       "coff",       "moff",
                    "coreclock", "memclock", "lockcclock", "lockmclock", "lockcv",     "cv",
                    "cvddc",     "mvddc",    "pl",         "powlim",     "powerlimit", "fan",
                    "fanspeed",  "fanmin",   "fanmax",     "tt",         "mt",         "straps"});
}

void refuse_overclocking(const std::string& flag) {
  if (!is_overclocking(flag)) return;
  throw UsageError(
      flag +
      ": dagmine never changes a card's clocks, voltage, power limit or fans; set them "
      "with nvidia-smi or nvidia-settings, or with amd-smi, and leave this flag out");
}

Words read_words(std::span<const std::string> arguments,
                 const std::function<bool(const std::string&)>& takes_value) {
  Words words;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& argument = *next++;
    const std::size_t equals = argument.starts_with("--") ? argument.find('=') : std::string::npos;
    Word& word = words.emplace_back(Word{own_name(argument.substr(0, equals))});
    refuse_overclocking(word.name);
    if (equals != std::string::npos) {
      word.value = argument.substr(equals + 1);
    } else if (next != arguments.end() && (takes_value(word.name) || (word.name == "--benchmark" &&
                                                                      !next->starts_with('-')))) {
      word.value = *next++;
    }
  }
  return words;
}

/// `-proto 2` would be read as `-p roto`, and the 2 blamed. The one word that may rightly follow
/// `-wrig1` is the file that `check-config` takes.
void refuse_foreign_flags(const Words& words) {
  const auto found = std::ranges::adjacent_find(words, [](const Word& flag, const Word& next) {
    const bool has_one_dash = flag.name.size() > 2 && flag.name[0] == '-' && flag.name[1] != '-';
    std::error_code ignored;
    return has_one_dash && !next.name.starts_with('-') &&
           !std::filesystem::exists(next.name, ignored);
  });
  if (found == words.end()) return;
  throw UsageError(found->name + ": dagmine has no such flag, or a stray word follows it");
}

/// Removes a flag, and returns it if it was there.
std::optional<Word> take(Words& words, const std::string& name) {
  const auto found = std::ranges::find(words, name, &Word::name);
  if (found == words.end()) return std::nullopt;
  Word word = *found;
  std::erase_if(words, [&](const Word& each) { return each.name == name; });
  return word;
}

const Algorithm& algorithm_in(const Words& words) {
  for (const auto& [name, value] : words) {
    if (is_one_of(name, {"-a", "--algo"}) && value) return *config::parse_algorithm(*value);
    if (name == "--coin" && value) return *config::parse_coin(*value, nullptr);
  }
  return algorithm_named("ethash");
}

/// Some miners follow --benchmark with a block's height, and others with an algorithm.
Word benchmark_subject(const std::string& text, const Words& words) {
  if (!pool::is_decimal(text)) return {"--algo", text};
  const Algorithm& algorithm =
      config::blaming<UsageError>("--benchmark", [&] { return std::cref(algorithm_in(words)); });
  const auto epoch = epoch_at_height(algorithm, parse_integer(text, 0, UINT64_MAX));
  if (!epoch) throw UsageError("--benchmark: the height " + text + " is past the last epoch");
  return {"--epoch", std::to_string(epoch->number)};
}

/// People add these flags to the line that they mine with. Returns the command that is meant.
std::string divert_run(Words& words) {
  if (take(words, "--list-devices")) {
    std::erase_if(words, [](const Word& word) {
      return !is_one_of(word.name, {"--backend", "--json", "-h", "--help"});
    });
    return "devices";
  }
  const auto benchmark = take(words, "--benchmark");
  if (!benchmark) return "run";
  if (benchmark->value) words.push_back(benchmark_subject(*benchmark->value, words));
  if (std::ranges::count(words, "--tstop", &Word::name) > 0) {
    throw UsageError("--tstop: the benchmark does not pause a hot card; leave this flag out");
  }
  std::erase_if(words, [](const Word& word) {
    return is_one_of(word.name, {"-o", "-P", "--url", "-u", "--user", "-p", "--pass", "-w",
                                 "--worker", "--proxy", "--trace-protocol", "--tstart",
                                 "--no-spare-dataset", "--no-color", "--status-interval"}) ||
           word.name.starts_with("--tls-") || word.name.starts_with("--api-") ||
           word.name.starts_with("--log-");
  });
  return "bench";
}

}  // namespace

void declare_habits(Flags& flags) {
  const auto add = [&](const std::string& names, const std::string& help) {
    // Only a form that was not translated reaches the parser, such as `-UG`.
    flags.add_switch(names, help,
                     [names] { throw UsageError(names + ": give it as a word of its own"); });
  };
  add("-U,--cuda", "The same as --backend cuda");
  add("-G,--opencl", "The same as --backend opencl");
  add("--list-devices", "List the devices, and do not mine");
  add("-M,--benchmark", "Run the benchmark, and do not mine; a height or an algorithm may follow");
}

std::vector<std::string> translate_habits(
    const std::vector<std::string>& arguments,
    const std::function<bool(const std::string&)>& takes_value) {
  Words words = read_words(std::span(arguments).subspan(1), takes_value);
  const bool wants_cuda = take(words, "-U").has_value();
  const bool wants_opencl = take(words, "-G").has_value();
  if (wants_cuda != wants_opencl) {
    words.insert(words.begin(), {"--backend", wants_cuda ? "cuda" : "opencl"});
  }

  std::vector<std::string> translated{arguments[0] == "run" ? divert_run(words) : arguments[0]};
  refuse_foreign_flags(words);
  for (const Word& word : words) {
    translated.push_back(word.name);
    if (word.value) translated.push_back(*word.value);
  }
  return translated;
}

}  // namespace dagmine
