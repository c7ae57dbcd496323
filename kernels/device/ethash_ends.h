// The two ends of an Ethash hash, which one thread does alone: its seed, and its verdict.

#define JOB_PARAMETERS                                                                      \
  GLOBAL u32 *mailbox, u64 header0, u64 header1, u64 header2, u64 header3, u64 first_nonce, \
      u64 boundary, u32 nonces

// Leaves the seed in the first 8 lanes.
DEVICE void open_hash(u64* state, u64 header0, u64 header1, u64 header2, u64 header3, u64 nonce) {
  state[0] = header0;
  state[1] = header1;
  state[2] = header2;
  state[3] = header3;
  state[4] = nonce;
  keccak(state, 5, 8);
}

DEVICE u32 fold_quad(uint4 mix) {
  return fnv(fnv(fnv(mix.x, mix.y), mix.z), mix.w);
}

// Hashes the seed in the first 8 lanes with the mix hash, and posts a winner. The mailbox holds a
// count, then for each of MAX_SOLUTIONS the nonce's offset, the mix hash and the final hash.
DEVICE void close_hash(u64* state, LOCAL const u32* mix_hash, u64 boundary, GLOBAL u32* mailbox,
                       u32 offset) {
  UNROLL
  for (u32 k = 0; k < 4; ++k) state[8 + k] = join_words(mix_hash[2 * k], mix_hash[2 * k + 1]);
  keccak(state, 12, 4);
  if (join_words(swap_bytes((u32)(state[0] >> 32)), swap_bytes((u32)state[0])) > boundary) return;

  const u32 ticket = take_ticket(mailbox);
  if (ticket >= MAX_SOLUTIONS) return;
  GLOBAL u32* letter = mailbox + 1 + 17 * ticket;
  letter[0] = offset;
  UNROLL
  for (u32 k = 0; k < 8; ++k) {
    letter[1 + k] = mix_hash[k];
    letter[9 + k] = (u32)(state[k / 2] >> (k % 2 * 32));
  }
}
