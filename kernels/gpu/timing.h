// Times kernels in a full pipeline, from the first launch to the end of the last.
#pragma once

#include <functional>

#include "kernels/gpu/pipeline.h"

namespace dagmine::gpu {

/// Launches at least once, and for about this long. `launch` gets a number that no other launch
/// has had: repeated reads would be served from the cache.
double launches_per_second(Pipeline& pipeline,
                           const std::function<void(Pipeline::Slot&, std::uint32_t)>& launch,
                           Seconds duration);

using LaunchBatch = std::function<void(Pipeline::Slot&, const Batch&)>;

double measure_hashrate(Pipeline& pipeline, const LaunchBatch& launch, std::uint64_t height,
                        std::uint32_t batch_size, Seconds duration);
/// A quick estimate, for sizing batches. `batch_size` gives the size for a rate, also for 0.
double estimate_hashrate(Pipeline& pipeline, const LaunchBatch& launch, std::uint64_t height,
                         const std::function<std::uint32_t(double)>& batch_size);

}  // namespace dagmine::gpu
