#pragma once

#include "kernels/gpu/device_dataset.h"

namespace dagmine::gpu {

/// Measures independent random reads of a dataset.
class Ceiling {
 public:
  /// Compiles the kernel and warms it up. A launch reads about `launch_bytes`.
  Ceiling(Runtime& runtime, Pipeline& pipeline, const DeviceDataset& dataset, CodePath path,
          const Algorithm& algorithm, std::uint64_t launch_bytes);

  /// Bytes per second, over the first `span_bytes` of the dataset.
  double measure(std::uint64_t span_bytes, Seconds duration);

 private:
  Pipeline& pipeline_;
  const DeviceDataset& dataset_;
  std::uint32_t read_bytes_;
  std::uint64_t threads_;
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace dagmine::gpu
