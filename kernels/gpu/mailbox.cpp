#include "kernels/gpu/mailbox.h"

#include <algorithm>

#include "kernels/algo/keccak.h"

namespace dagmine::gpu {
namespace {

using Count = std::uint32_t;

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

std::vector<Argument> Mailbox::job_arguments(const Batch& batch) const {
  const auto header = std::bit_cast<std::array<std::uint64_t, 4>>(batch.work.header);
  return {buffer(),
          batch.nonces.first,
          batch.work.target.leading_bits(),
          static_cast<std::uint32_t>(batch.nonces.count),
          header[0],
          header[1],
          header[2],
          header[3]};
}

BatchResult Mailbox::take(const Batch& batch) {
  Count count = 0;
  buffer_->read(0, std::as_writable_bytes(std::span(&count, 1)));
  BatchResult result{.batch = batch};
  if (count == 0) return result;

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
