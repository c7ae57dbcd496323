#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "kernels/gpu/layout.h"
#include "kernels/gpu/pipeline.h"
#include "kernels/gpu/source.h"

namespace dagmine::gpu {

/// Holds each launch of a table's build to a few threads, until it is hurried.
struct NarrowBuild {
  std::uint32_t threads = 0;
  std::stop_token hurried;

  [[nodiscard]] bool applies() const { return threads != 0 && !hurried.stop_requested(); }
};

/// A dataset in a device's memory.
class DeviceDataset {
 public:
  /// Allocates it, or the part that the plan has room for. Throws OutOfMemory if the driver
  /// refuses, and DoesNotFit if the plan has more buffers than a kernel can take.
  DeviceDataset(Runtime& runtime, const DatasetSpec& spec, const LayoutPlan& plan);

  /// `kernel` is compiled for `shape()`, and `origin` is the light cache, or a table's height.
  /// Returns the time that it took.
  Seconds build(Pipeline& pipeline, const Kernel& kernel, Argument origin,
                const NarrowBuild& narrow, const Progress& progress) const;

  [[nodiscard]] const DatasetShape& shape() const { return shape_; }
  /// The segments, which every kernel takes first, and then `rest`.
  [[nodiscard]] std::vector<Argument> arguments(const std::vector<Argument>& rest) const;
  [[nodiscard]] Row read_item(std::uint32_t index) const;

 private:
  DatasetShape shape_;
  std::vector<std::unique_ptr<Buffer>> buffers_;
};

}  // namespace dagmine::gpu
