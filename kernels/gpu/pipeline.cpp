#include "kernels/gpu/pipeline.h"

namespace dagmine::gpu {

Pipeline::Pipeline(Runtime& runtime) {
  while (slots_.size() < Engine::max_in_flight) {
    slots_.push_back({.mailbox = Mailbox(runtime), .stream = runtime.open_stream()});
  }
}

Pipeline::Slot& Pipeline::start() {
  if (started_ - finished_ == slots_.size()) throw std::logic_error("too many batches in flight");
  return slots_[started_++ % slots_.size()];
}

Pipeline::Slot& Pipeline::finish() {
  if (started_ == finished_) throw std::logic_error("no batch is in flight");
  Slot& slot = slots_[finished_++ % slots_.size()];
  slot.stream->wait();
  return slot;
}

Seconds Pipeline::run(const std::function<bool(Slot&)>& launch) {
  const auto finish_all = [this] {
    while (finished_ < started_) finish();
  };
  const auto begin = std::chrono::steady_clock::now();
  try {
    while (launch(start())) {
      if (started_ - finished_ == slots_.size()) finish();
    }
  } catch (...) {
    finish_all();  // The caller is about to free what the kernels use.
    throw;
  }
  finish_all();
  return std::chrono::steady_clock::now() - begin;
}

}  // namespace dagmine::gpu
