// Runs a kernel's threads as fibers. Each runs as far as it can before the next gets a turn, so a
// missing barrier shows as a wrong result.
#pragma once

#include <functional>

namespace dagmine::test {

void run_block(unsigned block, unsigned blocks, unsigned threads,
               const std::function<void()>& kernel);

}  // namespace dagmine::test
