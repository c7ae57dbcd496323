#include "kernels/gpu/pipeline.h"

#include <thread>

namespace dagmine::gpu {

Pipeline::Pipeline(Runtime& runtime) {
  while (slots_.size() < Engine::max_in_flight) {
    slots_.push_back(
        {.index = slots_.size(), .mailbox = Mailbox(runtime), .stream = runtime.open_stream()});
  }
}

Pipeline::Slot& Pipeline::start() {
  if (started_ - finished_ == slots_.size()) throw std::logic_error("too many batches in flight");
  if (started_ == finished_) oldest_began_ = Clock::now();
  return slots_[started_++ % slots_.size()];
}

Pipeline::Slot& Pipeline::finish() {
  if (started_ == finished_) throw std::logic_error("no batch is in flight");
  sleep_through(*slots_[finished_ % slots_.size()].stream);
  return wait_for_oldest();
}

// A driver's own wait costs 6% of a core on CUDA, and all of it on NVIDIA's OpenCL. Batches last
// alike, so one nap and a look or two do the job, and the other stream covers a late waking.
void Pipeline::sleep_through(const Stream& stream) {
  constexpr std::chrono::microseconds between_looks(250);
  std::this_thread::sleep_until(oldest_began_ + nap_);
  if (stream.has_ended()) {
    // It may have ended long ago. It has if the batch behind it has ended too.
    const bool overslept = slots_[(finished_ + 1) % slots_.size()].stream->has_ended();
    nap_ -= overslept ? nap_ / 2 : nap_ / 32;
  } else {
    do {
      std::this_thread::sleep_for(between_looks);
    } while (!stream.has_ended());
    // It grows by steps, so that one slow batch does not cost the next ones their turn.
    nap_ = std::min(Clock::now() - oldest_began_ - between_looks, nap_ + nap_ / 4 + between_looks);
  }
  oldest_began_ = Clock::now();
}

Pipeline::Slot& Pipeline::wait_for_oldest() {
  Slot& slot = slots_[finished_++ % slots_.size()];
  slot.stream->wait();
  return slot;
}

void Pipeline::clear_mailboxes() {
  for (Slot& slot : slots_) slot.mailbox.clear();
}

Seconds Pipeline::run(const std::function<bool(Slot&)>& launch) {
  const auto finish_all = [this] {
    while (finished_ < started_) wait_for_oldest();
  };
  nap_ = {};
  const auto begin = Clock::now();
  try {
    while (launch(start())) {
      if (started_ - finished_ == slots_.size()) wait_for_oldest();
    }
  } catch (...) {
    finish_all();  // The caller is about to free what the kernels use.
    throw;
  }
  finish_all();
  return Clock::now() - begin;
}

}  // namespace dagmine::gpu
