#include "kernels/gpu/timing.h"

namespace dagmine::gpu {

double launches_per_second(Pipeline& pipeline,
                           const std::function<void(Pipeline::Slot&, std::uint32_t)>& launch,
                           Seconds duration) {
  const auto end = std::chrono::steady_clock::now() + duration;
  std::uint32_t launches = 0;
  const Seconds time = pipeline.run([&](Pipeline::Slot& slot) {
    if (launches > 0 && std::chrono::steady_clock::now() >= end) return false;
    launch(slot, static_cast<std::uint32_t>(pipeline.started()));
    ++launches;
    return true;
  });
  return launches / time.count();
}

double measure_hashrate(Pipeline& pipeline, const LaunchBatch& launch, std::uint64_t height,
                        std::uint32_t batch_size, Seconds duration) {
  const auto launch_batch = [&](Pipeline::Slot& slot, std::uint32_t number) {
    // No hash meets the zero target, so the mailbox stays empty.
    launch(slot, {.work = {.height = height}, .nonces = {std::uint64_t{number} << 32, batch_size}});
  };
  return batch_size * launches_per_second(pipeline, launch_batch, duration);
}

double estimate_hashrate(Pipeline& pipeline, const LaunchBatch& launch, std::uint64_t height,
                         const std::function<std::uint32_t(double)>& batch_size) {
  // The first launch pays for loading the kernel, and a small batch does not fill the device.
  double rate = 0;
  for (const double seconds : {0.0, 0.0, 0.0, 0.015}) {
    rate = measure_hashrate(pipeline, launch, height, batch_size(rate), Seconds(seconds));
  }
  return rate;
}

}  // namespace dagmine::gpu
