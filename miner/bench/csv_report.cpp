#include <fmt/format.h>

#include "miner/bench/reports.h"

namespace dagmine::bench {
namespace {

constexpr std::string_view header =
    "DAG size (MB),Bandwidth (GB/s),Hashrate (MH/s),Device,Device name,Backend,Algorithm,Layout,"
    "Requested layout,Chunk (MB),Group size,Hashes in flight,Epoch,Spread,Ceiling (GB/s),"
    "Ceiling share,Build (s),Watts,Hashes per joule,Verified,Throttled,Skipped,Source\n";

std::string number(double value) {
  return value > 0 ? fmt::format("{:.7g}", value) : "";
}

std::string mebibytes(std::uint64_t size_bytes) {
  return number(static_cast<double>(size_bytes) / mib);
}

/// Quoted, and with an apostrophe in front if a spreadsheet would take it for a formula.
std::string text(std::string_view value) {
  const std::size_t first = value.find_first_not_of(' ');
  if (first == std::string_view::npos) return {};
  std::string cell =
      std::string_view("=+-@").find(value[first]) != std::string_view::npos ? "'" : "";
  for (const char letter : value) {
    // Where a semicolon separates cells, whatever follows one starts a cell, quoted or not.
    const bool follows_semicolon = cell.ends_with(';') && letter != ' ';
    if (follows_semicolon) cell += ' ';
    cell.append(letter == '"' ? 2 : 1, letter);
  }
  return cell.find_first_of(",;\" ") == std::string::npos ? cell : '"' + cell + '"';
}

}  // namespace

std::string to_csv(const Results& results) {
  std::string out(header);
  for (const Series& series : results.series) {
    for (const Point& point : series.points) {
      const std::vector<std::string> cells{
          mebibytes(point.dag_bytes),
          number(point.bandwidth / 1e9),
          number(point.hashrate / 1e6),
          text(series.device.id),
          text(series.device.name),
          text(series.device.backend),
          text(series.algorithm),
          text(point.layout),
          text(series.layout),
          mebibytes(series.chunk_bytes),
          number(point.group_size),
          number(point.hashes_in_flight),
          point.epoch ? std::to_string(*point.epoch) : "",
          point.samples > 0 ? fmt::format("{:.6f}", point.spread) : "",
          number(point.ceiling / 1e9),
          number(point.ceiling_share()),
          number(point.build_seconds),
          number(point.watts),
          number(point.hashes_per_joule()),
          point.verified ? "true" : "false",
          text(fmt::format("{}", fmt::join(point.throttled, " "))),
          text(point.skipped),
          text(series.origin.source)};
      out += fmt::format("{}\n", fmt::join(cells, ","));
    }
  }
  return out;
}

}  // namespace dagmine::bench
