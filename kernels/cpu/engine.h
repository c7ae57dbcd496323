#pragma once

#include <memory>

#include "kernels/cpu/routines.h"
#include "kernels/engine.h"

namespace dagmine::cpu {

/// The whole processor as one device, with a thread for each core.
std::unique_ptr<Engine> make_engine(const Routines& routines, const EngineOptions& options);

}  // namespace dagmine::cpu
