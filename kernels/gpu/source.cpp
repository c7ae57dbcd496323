#include "kernels/gpu/source.h"

#include <fmt/format.h>

#include "kernels/algo/keccak_permutation.h"
#include "kernels/gpu/embedded_text.h"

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

Source assemble(std::string entry, const DatasetShape& shape, CodePath path, TeamShape team,
                std::initializer_list<std::string_view> files) {
  std::string text =
      define(path.macro, 1) + define_dataset(shape) + define("GROUP_SIZE", team.group_size) +
      define_number("TEAM_SIZE", team.team_size) + define_number("IN_FLIGHT", team.in_flight) +
      define_number("MAX_SOLUTIONS", Engine::max_solutions) +
      define("KECCAK_ROUND_CONSTANTS",
             fmt::format("{:#x}", fmt::join(keccak_round_constants, ", "))) +
      define("KECCAK_ROTATIONS", fmt::join(keccak_rotations, ", "));
  const auto append = [&](std::string_view file) {
    text += fmt::format("#line 1 \"{}\"\n{}", file, embedded_text(file));
  };
  for (const std::string_view file : {"dialect.h", "words.h", "dataset.h"}) append(file);
  for (const std::string_view file : files) append(file);
  return {.text = std::move(text),
          .entry = std::move(entry),
          .path = path,
          .group_size = team.group_size};
}

}  // namespace

Source build_source(const DatasetShape& shape, CodePath path, std::uint32_t group_size) {
  return assemble("build_dataset", shape, path, {group_size, 4, 4},
                  {"keccak.h", "team.h", "build_dataset.cl"});
}

Source search_source(const DatasetShape& shape, CodePath path, const Tuning& tuning) {
  return assemble("search", shape, path, {tuning.group_size, 8, tuning.hashes_in_flight},
                  {"keccak.h", "team.h", "mailbox.h", "ethash_ends.h", "ethash.cl"});
}

Source ceiling_source(const DatasetShape& shape, CodePath path, std::uint32_t group_size) {
  return assemble("read_at_random", shape, path, {group_size, 8, 4}, {"ceiling.cl"});
}

}  // namespace dagmine::gpu
