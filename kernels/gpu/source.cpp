#include "kernels/gpu/source.h"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/algo/fishhash.h"
#include "kernels/algo/keccak_permutation.h"
#include "kernels/gpu/embedded_text.h"
#include "kernels/gpu/kawpow_source.h"
#include "kernels/gpu/windows.h"

namespace dagmine::gpu {
namespace {

struct TeamShape {
  std::uint32_t group_size;
  std::uint32_t team_size;
  std::uint32_t in_flight;
};

template <class Value>
std::string define(std::string_view name, Value&& value) {
  return fmt::format("#define {} {}\n", name, std::forward<Value>(value));
}

std::string define_number(std::string_view name, std::uint32_t value) {
  return define(name, fmt::format("{}u", value));
}

std::string define_dataset(const DatasetShape& shape) {
  std::vector<std::string> parameters;
  std::string for_each;
  for (std::uint32_t i = 0; i < shape.segments; ++i) {
    parameters.push_back(fmt::format("Segment segment{}", i));
    for_each += fmt::format("table[{0}] = segment{0}; ", i);
  }
  return define_number("CACHE_ROWS", shape.spec.cache_rows) +
         define_number("PAGES", shape.spec.pages) + define_number("PARENTS", shape.spec.parents) +
         define_number("SEGMENTS", shape.segments) +
         define_number("SEGMENT_PAGES", shape.segment_pages) +
         define("DATASET_PARAMETERS", fmt::join(parameters, ", ")) +
         define("LIST_SEGMENTS_IN(table)", for_each);
}

std::string define_keccak(int lane_bits) {
  return define("KECCAK_LANE_BITS", lane_bits) +
         define("KECCAK_ROUND_CONSTANTS",
                fmt::format("{:#x}", fmt::join(keccak_round_constants, ", "))) +
         define("KECCAK_ROTATIONS", fmt::join(keccak_rotations, ", "));
}

std::string define_job(Family family) {
  std::vector<std::string> names(header_words(family, {}).size());
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("header{}", i);
  return define_number("MAX_SOLUTIONS", Engine::max_solutions) +
         define("HEADER_PARAMETERS u32", fmt::join(names, ", u32 ")) +
         define("HEADER_WORDS", fmt::join(names, ", "));
}

Source assemble(std::string entry, const DatasetShape& shape, CodePath path, TeamShape team,
                const std::string& definitions, std::initializer_list<std::string_view> files) {
  std::string text = define(path.macro, 1) + define_dataset(shape) +
                     define("GROUP_SIZE", team.group_size) +
                     define_number("TEAM_SIZE", team.team_size) +
                     define_number("IN_FLIGHT", team.in_flight) + definitions;
  const auto append = [&](std::string_view file) {
    text += fmt::format("#line 1 \"{}\"\n{}", file, embedded_text(file));
  };
  for (const auto* file : {"dialect.h", "instructions.h", "words.h", "dataset.h", "team.h"}) {
    append(file);
  }
  for (const std::string_view file : files) append(file);
  return {.text = std::move(text),
          .entry = std::move(entry),
          .path = path,
          .group_size = team.group_size};
}

Source kawpow_source(const DatasetShape& shape, CodePath path, const SearchSpec& search) {
  const KawpowVariant& variant = search.algorithm.kawpow;
  const KawpowGroup group =
      plan_kawpow_group(search.group_size, search.hashes_in_flight, search.local_memory_bytes);
  const std::uint32_t lanes_each = kawpow_lanes_each(search.hashes_in_flight);
  Source source = assemble(
      "search", shape, path, {search.group_size, kawpow_lanes / lanes_each, lanes_each},
      define_keccak(32) + define_job(Family::kawpow) +
          define_number("TABLE_COPIES", group.table_copies) +
          define_number("REGISTERS", variant.registers) +
          define("OPENING_FILLER", fmt::format("{:#x}", fmt::join(variant.opening, ", "))) +
          define("CLOSING_FILLER", fmt::format("{:#x}", fmt::join(variant.closing, ", "))) +
          print_program(kawpow_program(variant, search.period)),
      {"keccak.h", "mailbox.h", "kawpow_operations.h", "kawpow.cl"});
  source.large_local_bytes = group.local_bytes;
  source.is_worth_keeping = false;
  return source;
}

}  // namespace

Source build_source(const DatasetShape& shape, CodePath path, std::uint32_t group_size) {
  return assemble("build_dataset", shape, path, {group_size, 4, 4}, define_keccak(64),
                  {"keccak.h", "flight.h", "build_dataset.cl"});
}

Source search_source(const DatasetShape& shape, CodePath path, const SearchSpec& search) {
  const Family family = search.algorithm.family;
  if (family == Family::kawpow) return kawpow_source(shape, path, search);
  const TeamShape team{search.group_size, 8, search.hashes_in_flight};
  if (family == Family::fishhash) {
    return assemble("search", shape, path, team, define_job(family),
                    {"blake3.h", "mailbox.h", "parked.h", "fishhash.cl", "search_in_teams.cl"});
  }
  return assemble("search", shape, path, team, define_keccak(64) + define_job(family),
                  {"keccak.h", "flight.h", "mailbox.h", "parked.h", "ethash_ends.h", "ethash.cl",
                   "search_in_teams.cl"});
}

Source ceiling_source(const DatasetShape& shape, CodePath path, std::uint32_t group_size,
                      std::uint32_t read_bytes) {
  return assemble("read_at_random", shape, path, {group_size, read_bytes / 16, 4}, "",
                  {"ceiling.cl"});
}

Source routed_source(const DatasetShape& shape, const RoutedSpec& routed) {
  Source source = assemble(
      "routed_search", shape, nvidia_warp_memory, {routed.group_size, 8, 8},
      define_keccak(64) + define_job(Family::ethash) + define("WINDOWS", routed.windows) +
          define("MAX_WINDOWS", max_windows) + define("MAX_MULTIPROCESSORS", max_multiprocessors) +
          define("MAP_BYTES", routed.map_bytes) + define("DESK_BYTES", routed.desk_bytes),
      {"keccak.h", "flight.h", "mailbox.h", "parked.h", "ethash_ends.h", "grid.h", "routed.cl"});
  source.is_cooperative = true;
  return source;
}

Source tlb_probe_source(const DatasetShape& shape) {
  Source source =
      assemble("probe_tlb", shape, nvidia_warp_memory, {512, 1, 1},
               define("MAX_MULTIPROCESSORS", max_multiprocessors), {"grid.h", "tlb_probe.cl"});
  source.is_cooperative = true;  // So that every multiprocessor has its share of the groups.
  return source;
}

std::vector<std::uint32_t> header_words(Family family, const Work& work) {
  if (family != Family::fishhash) {
    const auto words = std::bit_cast<std::array<std::uint32_t, 8>>(work.header);
    return {words.begin(), words.end()};
  }
  const Blake3Midstate midstate = fishhash_midstate(work);
  std::vector words(midstate.chaining_value.begin(), midstate.chaining_value.end());
  std::copy_n(midstate.last_block.begin(), fishhash_nonce_word, std::back_inserter(words));
  return words;
}

std::uint32_t group_size_up_to(std::uint32_t most, const DeviceInfo& device) {
  return std::min(most, std::bit_floor(device.max_group_size));
}

}  // namespace dagmine::gpu
