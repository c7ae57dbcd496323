#include "kernels/gpu/kawpow_source.h"

#include <fmt/format.h>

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
  int look_ups = 0;
  for (const KawpowStep& step : program) {
    switch (step.kind) {
      case StepKind::table:
        compute += print_step(step, fmt::format("look_up(table, r[{}], {})", step.a, look_ups++));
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

std::uint32_t kawpow_local_bytes(std::uint32_t group_size, std::uint32_t table_copies) {
  constexpr std::uint32_t words_per_hash = 17;
  return 4 * (kawpow_table_words * table_copies + words_per_hash * group_size);
}

std::uint32_t kawpow_table_copies(std::uint32_t group_size, std::uint64_t local_memory_bytes) {
  const std::uint32_t groups = (1024 + group_size - 1) / group_size;
  std::uint32_t copies = 8;
  while (copies > 1 && groups * kawpow_local_bytes(group_size, copies) > local_memory_bytes)
    copies /= 2;
  return copies;
}

}  // namespace dagmine::gpu
