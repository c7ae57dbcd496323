#include "kernels/shared_library.h"

#include <dlfcn.h>

#include "kernels/engine.h"

namespace dagmine {

SharedLibrary::SharedLibrary(std::string name)
    : name_(std::move(name)), handle_(dlopen(name_.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw DeviceError(dlerror());
}

void* SharedLibrary::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (address == nullptr) throw DeviceError(name_ + " is too old: it lacks " + name);
  return address;
}

}  // namespace dagmine
