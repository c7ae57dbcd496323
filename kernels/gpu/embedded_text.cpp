#include "kernels/gpu/embedded_text.h"

#include <map>

namespace dagmine::gpu {

std::string_view embedded_text(std::string_view name) {
  static const std::map<std::string_view, std::string_view> files{
#include "embedded/all.inc"
  };
  return files.at(name);
}

}  // namespace dagmine::gpu
