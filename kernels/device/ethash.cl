// Ethash search. Each thread opens and closes one hash. In between, a team of eight mixes its
// eight hashes, with their seeds parked in local memory to leave the registers to the reads.

// An odd number of quads, against bank conflicts.
typedef struct {
  uint4 seed[4];
  u32 mix_hash[8];
  uint4 padding;
} Parked;

DEVICE void mix_hashes(Dataset dataset, LOCAL Board* board, LOCAL Parked* hashes) {
  const u32 lane = team_lane();
  uint4 mixes[IN_FLIGHT];
  u32 salts[IN_FLIGHT];
  UNROLL
  for (u32 i = 0; i < IN_FLIGHT; ++i) {
    mixes[i] = hashes[i].seed[lane % 4];
    salts[i] = hashes[i].seed[0].x;
  }
  KEEP_LOOP
  for (u32 step = 0; step < 64; step += 4) {
    UNROLL
    for (u32 word = 0; word < 4; ++word) {
      u32 pages[IN_FLIGHT];
      uint4 loaded[IN_FLIGHT];
      next_indexes(board, mixes, salts, step, word, PAGES, pages);
      UNROLL
      for (u32 i = 0; i < IN_FLIGHT; ++i) {
        loaded[i] = load_once(quad_at(dataset, pages[i], lane));
      }
      UNROLL
      for (u32 i = 0; i < IN_FLIGHT; ++i) mixes[i] = fnv_quad(mixes[i], loaded[i]);
    }
  }
  UNROLL
  for (u32 i = 0; i < IN_FLIGHT; ++i) hashes[i].mix_hash[lane] = fold_quad(mixes[i]);
}

KERNEL search(DATASET_PARAMETERS, JOB_PARAMETERS) {
  DECLARE_LOCAL Parked hashes[GROUP_SIZE];
  DECLARE_LOCAL Board board;
  OPEN_DATASET(dataset);
  LOCAL Parked* mine = hashes + local_id();
  u64 state[25];

  open_hash(state, header0, header1, header2, header3, first_nonce + global_id());
  UNROLL
  for (u32 q = 0; q < 4; ++q) mine->seed[q] = quad_of_lanes(state + 2 * q);
  team_sync();

  KEEP_LOOP
  for (u32 first = 0; first < TEAM_SIZE; first += IN_FLIGHT) {
    mix_hashes(dataset, &board, hashes + team_start() + first);
  }
  team_sync();

  if (global_id() >= nonces) return;
  UNROLL
  for (u32 q = 0; q < 4; ++q) quad_to_lanes(mine->seed[q], state + 2 * q);
  close_hash(state, mine->mix_hash, boundary, mailbox, global_id());
}
