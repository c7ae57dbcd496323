#pragma once

#include <future>
#include <map>
#include <memory>

#include "kernels/gpu/device_dataset.h"
#include "kernels/gpu/tuner.h"

namespace dagmine::gpu {

/// The search kernels of one dataset: compiles them, launches them and times them.
class Searcher {
 public:
  Searcher(Runtime& runtime, Pipeline& pipeline, const DeviceDataset& dataset, CodePath path);

  /// Compiles those that are missing, side by side. A failure is kept for `launch` to throw.
  void prepare(std::span<const SearchShape> shapes);
  void launch(const SearchShape& shape, Pipeline::Slot& slot, const Batch& batch);

  /// Hashes per second over about this long, in batches of `batch_size`.
  double measure(const SearchShape& shape, std::uint32_t batch_size, Seconds duration);
  /// A quick estimate of the hashes per second, for sizing batches.
  double estimate_rate(const SearchShape& shape);
  /// The nonces that a device of this rate tries in one batch.
  [[nodiscard]] std::uint32_t batch_size(const SearchShape& shape, double rate) const;

 private:
  using Key = std::pair<std::uint32_t, std::uint32_t>;

  Runtime& runtime_;
  Pipeline& pipeline_;
  const DeviceDataset& dataset_;
  CodePath path_;
  std::map<Key, std::shared_future<std::unique_ptr<Kernel>>> kernels_;
  /// Measurements never repeat a nonce, which would find its pages in the cache.
  std::uint64_t next_nonce_ = 0;
};

}  // namespace dagmine::gpu
