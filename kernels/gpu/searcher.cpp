#include "kernels/gpu/searcher.h"

#include <algorithm>

namespace dagmine::gpu {

Searcher::Searcher(Runtime& runtime, Pipeline& pipeline, const DeviceDataset& dataset,
                   CodePath path)
    : runtime_(runtime), pipeline_(pipeline), dataset_(dataset), path_(path) {}

void Searcher::prepare(std::span<const SearchShape> shapes) {
  for (const SearchShape& shape : shapes) {
    auto& kernel = kernels_[{shape.group_size, shape.hashes_in_flight}];
    if (kernel.valid()) continue;
    const Tuning tuning{.group_size = shape.group_size, .hashes_in_flight = shape.hashes_in_flight};
    kernel = std::async(std::launch::async, &Runtime::compile, &runtime_,
                        search_source(dataset_.shape(), path_, tuning));
  }
  for (const auto& [key, kernel] : kernels_) kernel.wait();
}

void Searcher::launch(const SearchShape& shape, Pipeline::Slot& slot, const Batch& batch) {
  const Kernel& kernel = *kernels_.at({shape.group_size, shape.hashes_in_flight}).get();
  slot.batch = batch;
  slot.stream->launch(kernel, batch.nonces.count,
                      dataset_.arguments(slot.mailbox.job_arguments(batch)));
}

double Searcher::measure(const SearchShape& shape, std::uint32_t batch_size, Seconds duration) {
  const std::uint64_t first_nonce = next_nonce_;
  const auto end = std::chrono::steady_clock::now() + duration;
  const Seconds time = pipeline_.run([&](Pipeline::Slot& slot) {
    if (next_nonce_ != first_nonce && std::chrono::steady_clock::now() >= end) return false;
    launch(shape, slot, {.nonces = {next_nonce_, batch_size}});  // No hash meets a zero target.
    next_nonce_ += batch_size;
    return true;
  });
  return static_cast<double>(next_nonce_ - first_nonce) / time.count();
}

double Searcher::estimate_rate(const SearchShape& shape) {
  // The first launch pays for loading the kernel, and a small batch does not fill the device.
  double rate = 0;
  for (int step = 0; step < 3; ++step) rate = measure(shape, batch_size(shape, rate), Seconds(0));
  return measure(shape, batch_size(shape, rate), Seconds(0.015));
}

std::uint32_t Searcher::batch_size(const SearchShape& shape, double rate) const {
  const std::uint32_t one_group_each = runtime_.device().compute_units * shape.group_size;
  const double nonces = std::min(rate * shape.batch_microseconds * 1e-6, 0x1p30);
  return std::max(1U, static_cast<std::uint32_t>(nonces) / one_group_each) * one_group_each;
}

}  // namespace dagmine::gpu
