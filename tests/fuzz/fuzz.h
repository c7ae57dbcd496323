#pragma once

#include <cstdlib>
#include <iostream>
#include <string_view>

namespace dagmine {

inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::cerr << "broken promise: " << promise << '\n';
  std::abort();
}

void fuzz_config(std::string_view input);

}  // namespace dagmine
