#include "kernels/gpu/kawpow_source.h"

#include <fmt/format.h>

#include <algorithm>

namespace dagmine::gpu {
namespace {

constexpr std::array math_names{"ADD",         "MULTIPLY",      "MULTIPLY_HIGH", "MINIMUM",
                                "ROTATE_LEFT", "ROTATE_RIGHT",  "AND",           "OR",
                                "XOR",         "LEADING_ZEROS", "ONE_BITS"};
constexpr std::array merge_names{"ADD", "XOR", "LEFT", "RIGHT"};

std::string print_step(const KawpowStep& step, const std::string& value) {
  return fmt::format(" \\\n  MERGE_{}(r[{}], {}, {});",
                     merge_names.at(static_cast<std::size_t>(step.merge)), step.destination, value,
                     step.rotation);
}

}  // namespace

std::string print_program(const KawpowProgram& program) {
  std::string compute = "#define COMPUTE_STEPS(r, table)";
  std::string load = "#define LOAD_STEPS(r, quad)";
  for (const KawpowStep& step : program) {
    switch (step.kind) {
      case StepKind::table:
        compute += print_step(step, fmt::format("look_up(table, r[{}])", step.a));
        break;
      case StepKind::math:
        compute += print_step(
            step, fmt::format("MATH_{}(r[{}], r[{}])",
                              math_names.at(static_cast<std::size_t>(step.math)), step.a, step.b));
        break;
      case StepKind::load:
        load += print_step(step, fmt::format("word_of(quad, {})", step.a));
        break;
    }
  }
  return compute + "\n" + load + "\n";
}

std::uint32_t kawpow_lanes_each(std::uint32_t hashes_in_flight) {
  return std::min(hashes_in_flight, 2U);  // Four measured 6% slower than two.
}

std::uint32_t kawpow_groups_per_unit(std::uint32_t group_size, std::uint32_t hashes_in_flight) {
  return (1024 - 1) / (group_size * kawpow_lanes_each(hashes_in_flight)) + 1;
}

KawpowGroup plan_kawpow_group(std::uint32_t group_size, std::uint32_t hashes_in_flight,
                              std::uint64_t local_memory_bytes) {
  constexpr std::uint32_t words_per_hash = 17;
  const auto bytes_with = [&](std::uint32_t copies) {
    return 4 * (kawpow_table_words * copies + words_per_hash * group_size);
  };
  const std::uint32_t groups = kawpow_groups_per_unit(group_size, hashes_in_flight);
  std::uint32_t copies = 8;
  while (copies > 1 && groups * bytes_with(copies) > local_memory_bytes) copies /= 2;
  return {copies, bytes_with(copies)};
}

}  // namespace dagmine::gpu
