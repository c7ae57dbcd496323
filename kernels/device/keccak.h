// Keccak-f[1600]. The host supplies its tables as KECCAK_ROUND_CONSTANTS and KECCAK_ROTATIONS.

CONSTANT u64 keccak_round_constants[24] = {KECCAK_ROUND_CONSTANTS};

DEVICE void keccak_round(u64* state, u64 round_constant) {
  const u32 rotations[25] = {KECCAK_ROTATIONS};
  u64 parity[5];
  u64 rotated[5];
  u64 moved[25];
  UNROLL
  for (u32 x = 0; x < 5; ++x) {
    parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
    rotated[x] = rotate_left64(parity[x], 1);
  }
  UNROLL
  for (u32 i = 0; i < 25; ++i) {
    const u32 x = i % 5;
    const u32 y = i / 5;
    moved[y + 5 * ((2 * x + 3 * y) % 5)] =
        rotate_left64(state[i] ^ parity[(x + 4) % 5] ^ rotated[(x + 1) % 5], rotations[i]);
  }
  UNROLL
  for (u32 i = 0; i < 25; ++i) {
    const u32 row = i - i % 5;
    state[i] = moved[i] ^ (~moved[row + (i + 1) % 5] & moved[row + (i + 2) % 5]);
  }
  state[0] ^= round_constant;
}

// The first and last rounds stand outside the loop, so that the compiler can drop the work on
// lanes that start as zero or that nobody reads.
DEVICE void keccak_f1600(u64* state) {
  keccak_round(state, keccak_round_constants[0]);
  KEEP_LOOP
  for (u32 round = 1; round < 23; ++round) {
    keccak_round(state, keccak_round_constants[round]);
  }
  keccak_round(state, keccak_round_constants[23]);
}

// Pads the message in the first `length` lanes, and hashes it in place. `digest` is in lanes too.
DEVICE void keccak(u64* state, u32 length, u32 digest) {
  UNROLL
  for (u32 i = 0; i < 25; ++i) {
    if (i >= length) state[i] = 0;
  }
  state[length] ^= 1;
  state[24 - 2 * digest] ^= (u64)1 << 63;
  keccak_f1600(state);
}
