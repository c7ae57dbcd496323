#include "kernels/device_info.h"

#include <array>

namespace dagmine {

std::string_view to_string(Backend backend) {
  constexpr std::array names{"cuda", "opencl", "cpu"};
  return names.at(static_cast<std::size_t>(backend));
}

std::optional<Backend> parse_backend(std::string_view name) {
  for (const Backend backend : all_backends) {
    if (name == to_string(backend)) return backend;
  }
  return std::nullopt;
}

std::string DeviceInfo::id() const {
  return std::string(to_string(backend)) + ":" + std::to_string(index);
}

}  // namespace dagmine
