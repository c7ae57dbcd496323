// The translations that the table of other miners' flags names. Each adds dagmine's words to the
// line, or throws std::invalid_argument.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "miner/cli/compat/line.h"

namespace dagmine::compat {

inline constexpr std::string_view tls_checks_stay_on =
    "dagmine always checks a pool's certificate; to trust one that fails, give --tls-fingerprint "
    "or --tls-ca-file";
inline constexpr std::string_view only_pausing_limits =
    "dagmine pauses a card by the temperature of its core or its memory; give that as --tstop or "
    "--tstop-memory";

std::vector<std::string> split(std::string_view text, char separator);
/// on, off, true, false, 1 or 0.
std::optional<bool> parse_toggle(std::string_view text);
/// A URL, or such as pool.example:4444. A password is unlikely to have these forms.
bool looks_like_pool(std::string_view text);
bool is_file(const std::string& path);
/// Whether `-c` with this value names a config.
bool is_config(const std::string& value);

/// Short flags to which miners give different meanings.
void config_coin_or_color(const Word& word, Line& line);
void url_or_trace(const Word& word, Line& line);
void password_or_pools(const Word& word, Line& line);
void worker_wallet_or_watchdog(const Word& word, Line& line);
void worker_or_retries(const Word& word, Line& line);
void temperatures_or_threads(const Word& word, Line& line);

void port(const Word& word, Line& line);
void tls(const Word& word, Line& line);
void tls_checks(const Word& word, Line& line);
void dialect_by_name(const Word& word, Line& line);
void phoenix_dialect(const Word& word, Line& line);
void srbminer_dialect(const Word& word, Line& line);
void backup_dialect(const Word& word, Line& line);

template <std::optional<PoolValue> Line::Backup::* Part>
void backup(const Word& word, Line& line) {
  if (line.backup.*Part) throw std::invalid_argument("give it once");
  line.backup.*Part = PoolValue{word.typed, word.value()};
}

void cuda(const Word& word, Line& line);
void opencl(const Word& word, Line& line);
void amd(const Word& word, Line& line);
void vendor(const Word& word, Line& line);
void cpu(const Word& word, Line& line);
void devices(const Word& word, Line& line);
void phoenix_devices(const Word& word, Line& line);
void temperatures(const Word& word, Line& line);
void memory_temperatures(const Word& word, Line& line);
void temperature_sensor(const Word& word, Line& line);

void http_address(const Word& word, Line& line);
void no_color(const Word& word, Line& line);
void color(const Word& word, Line& line);
void benchmark_of_epoch(const Word& word, Line& line);
void time_limit(const Word& word, Line& line);
/// For a flag that only changes what another one means.
inline void read_beforehand(const Word& /*word*/, Line& /*line*/) {}

}  // namespace dagmine::compat
