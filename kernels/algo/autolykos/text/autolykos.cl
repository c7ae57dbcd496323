// Autolykos search. Each thread opens and closes one hash. A team of two reads each element of both
// its hashes together, a half each, as memory serves one request for 32 bytes faster than two
// for 16.

// `value` as thread `from` of the team has it.
DEVICE u32 team_read(LOCAL u32* exchange, u32 value, u32 from) {
#ifdef HAS_SHUFFLE
  return team_shuffle(value, from, TEAM_SIZE);
#else
  team_sync();
  exchange[local_id()] = value;
  team_sync();
  return exchange[team_start() + from];
#endif
}

// Up to 72 bytes, and then zeros.
typedef struct {
  u64 lanes[9];
} Message;

typedef struct {
  u64 lanes[4];
} Digest;

// Inlined three times, it leaves no room in the instruction cache for a build beside the search.
OUT_OF_LINE Digest hash_short(Message message, u32 length) {
  u64 block[16];
  u64 state[8];
  UNROLL
  for (u32 k = 0; k < 16; ++k) block[k] = k < 9 ? message.lanes[k] : 0;
  blake2b_start(state);
  blake2b_compress(state, block, length, true);
  const Digest digest = {{state[0], state[1], state[2], state[3]}};
  return digest;
}

// Bytes `k` to `k + 3` of the seed, which go round.
DEVICE u32 index_of(const u32* seed, u32 k) {
  const u32 word = seed[k / 4];
  return (k % 4 == 0 ? word : shift_pair_left(seed[(k / 4 + 1) % 8], word, k % 4 * 8)) % ELEMENTS;
}

// Gives the seed of the 32 indexes. False if the hash needs an element that is not held.
DEVICE bool open_hash(Dataset dataset, const u32* header, u64 nonce, u32* seed) {
  Message message = {{0}};
  UNROLL
  for (u32 k = 0; k < 4; ++k) message.lanes[k] = join_words(header[2 * k], header[2 * k + 1]);
  message.lanes[4] = big_lane((u32)(nonce >> 32), (u32)nonce);
  Digest digest = hash_short(message, 40);

  const u64 number = join_words(big_word(digest.lanes, 7), big_word(digest.lanes, 6));
  const u32 index = (u32)(number % ELEMENTS);
  bool is_whole = is_held(index / 4);
  GLOBAL const uint4* element = element_quad_at(dataset, is_whole ? index : 0, 0);
  const uint4 high = load_cached(element);
  const uint4 low = load_cached(element + 1);
  const u64 lanes[10] = {big_lane(high.x, high.y), big_lane(high.z, high.w),
                         big_lane(low.x, low.y),   big_lane(low.z, low.w),
                         message.lanes[0],         message.lanes[1],
                         message.lanes[2],         message.lanes[3],
                         message.lanes[4],         0};
  // Without the element's top byte.
  UNROLL
  for (u32 k = 0; k < 9; ++k) message.lanes[k] = lanes[k] >> 8 | lanes[k + 1] << 56;
  digest = hash_short(message, 71);

  UNROLL
  for (u32 k = 0; k < 8; ++k) seed[k] = big_word(digest.lanes, k);
  UNROLL
  for (u32 k = 0; k < 32; ++k) is_whole &= is_held(index_of(seed, k) / 4);
  return is_whole;
}

// Gives the sum of this thread's hash, as eight columns that have not yet carried.
DEVICE void add_elements(Dataset dataset, LOCAL u32* exchange, const u32* own_seed, bool is_whole,
                         u64* columns) {
  u32 seeds[2][8];
  bool is_read[2];
  u64 sums[2][4];
  UNROLL
  for (u32 hash = 0; hash < 2; ++hash) {
    UNROLL
    for (u32 k = 0; k < 8; ++k) seeds[hash][k] = team_read(exchange, own_seed[k], hash);
    is_read[hash] = !IS_PARTIAL || team_read(exchange, is_whole, hash) != 0;
    UNROLL
    for (u32 k = 0; k < 4; ++k) sums[hash][k] = 0;
  }
  UNROLL
  for (u32 first = 0; first < 32; first += IN_FLIGHT) {
    uint4 loaded[2 * IN_FLIGHT];
    UNROLL
    for (u32 i = 0; i < 2 * IN_FLIGHT; ++i) {
      loaded[i] = make_uint4(0, 0, 0, 0);
      const u32 index = index_of(seeds[i % 2], first + i / 2);
      if (is_read[i % 2]) loaded[i] = load_once(element_quad_at(dataset, index, team_lane()));
    }
    keep_order();
    UNROLL
    for (u32 i = 0; i < 2 * IN_FLIGHT; ++i) {
      UNROLL
      for (u32 k = 0; k < 4; ++k) sums[i % 2][k] += word_of(loaded[i], k);
    }
  }

  // Each thread has one half of both sums, and gives its neighbour the half of that one's.
  const bool is_second = team_lane() == 1;
  UNROLL
  for (u32 k = 0; k < 4; ++k) {
    const u64 given = is_second ? sums[0][k] : sums[1][k];
    const u32 low = team_read(exchange, (u32)given, team_lane() ^ 1);
    const u64 got = join_words(low, team_read(exchange, (u32)(given >> 32), team_lane() ^ 1));
    columns[k] = is_second ? got : sums[0][k];
    columns[4 + k] = is_second ? sums[1][k] : got;
  }
}

DEVICE void close_hash(u64* columns, Batch* batch) {
  UNROLL
  for (u32 k = 7; k > 0; --k) columns[k - 1] += columns[k] >> 32;
  Message sum = {{0}};
  UNROLL
  for (u32 k = 0; k < 4; ++k) sum.lanes[k] = big_lane((u32)columns[2 * k], (u32)columns[2 * k + 1]);
  const Digest digest = hash_short(sum, 32);
  u32 final_hash[8];
  UNROLL
  for (u32 k = 0; k < 8; ++k) final_hash[k] = (u32)(digest.lanes[k / 2] >> (k % 2 * 32));
  post_if_met(batch, final_hash);
}

ROOMY_KERNEL search(DATASET_PARAMETERS, BATCH_PARAMETERS, HEADER_PARAMETERS) {
  DECLARE_LOCAL u32 exchange[GROUP_SIZE];
  OPEN_DATASET(dataset);
  const u32 header[] = {HEADER_WORDS};
  OPEN_BATCH(batch);
  KEEP_LOOP
  while (next_nonce(&batch)) {
    u32 seed[8];
    u64 columns[8];
    const bool is_whole = open_hash(dataset, header, first_nonce + batch.offset, seed);
    add_elements(dataset, exchange, seed, is_whole, columns);
    if (batch.offset < nonces && is_whole) close_hash(columns, &batch);
  }
  CLOSE_BATCH(batch);
}
