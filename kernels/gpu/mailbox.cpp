#include "kernels/gpu/mailbox.h"

#include <algorithm>

#include "kernels/algo/keccak.h"
#include "kernels/gpu/source.h"

namespace dagmine::gpu {
namespace {

using Count = std::uint32_t;
/// Set by device/routed.cl. No batch has enough nonces to count this far.
constexpr Count stalled = 1U << 31;

struct Letter {
  std::uint32_t nonce_offset = 0;
  HashResult result;
};
static_assert(sizeof(Letter) == 17 * sizeof(std::uint32_t));

}  // namespace

Mailbox::Mailbox(Runtime& runtime)
    : buffer_(runtime.allocate_mailbox(sizeof(Count) + Engine::max_solutions * sizeof(Letter))) {
  clear();
}

std::vector<Argument> Mailbox::job_arguments(Family family, const Batch& batch) const {
  std::vector<Argument> arguments{buffer(), batch.nonces.first, batch.work.target.leading_bits(),
                                  static_cast<std::uint32_t>(batch.nonces.count)};
  for (const std::uint32_t word : header_words(family, batch.work)) arguments.emplace_back(word);
  return arguments;
}

BatchResult Mailbox::take(const Batch& batch) {
  Count count = 0;
  buffer_->read(0, std::as_writable_bytes(std::span(&count, 1)));
  BatchResult result{.batch = batch};
  if (count == 0) return result;
  if ((count & stalled) != 0) {
    throw DeviceError(
        "the routed search stalled: its work-groups did not all run; use --layout single");
  }

  std::vector<Letter> letters(std::min(count, Engine::max_solutions));
  buffer_->read(sizeof count, std::as_writable_bytes(std::span(letters)));
  clear();
  std::ranges::sort(letters, {}, &Letter::nonce_offset);
  for (const Letter& letter : letters) {
    result.solutions.push_back({batch.nonces.first + letter.nonce_offset, letter.result});
  }
  result.overflow = count - static_cast<Count>(letters.size());
  return result;
}

void Mailbox::clear() {
  buffer_->write(0, bytes_of(Count{0}));
}

}  // namespace dagmine::gpu
