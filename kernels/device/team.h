// A team is TEAM_SIZE neighbouring threads that each hold one quad of a mix, so that together they
// read a whole row or page in one request. It works on IN_FLIGHT mixes at once, because each read
// depends on the one before it and only independent reads keep the memory busy.

typedef struct {
  u32 words[GROUP_SIZE];
  u32 indexes[GROUP_SIZE];
} __attribute__((aligned(32))) Board;

DEVICE u32 team_lane(void) {
  return local_id() % TEAM_SIZE;
}

DEVICE u32 team_start(void) {
  return local_id() - team_lane();
}

// For each mix i, fnv(salts[i] ^ step, word `step` of the mix) % count. `step` is `first_step`,
// a multiple of 4, plus `word`, which must be known at compile time.
DEVICE void next_indexes(LOCAL Board* board, const uint4* mixes, const u32* salts, u32 first_step,
                         u32 word, u32 count, u32* indexes) {
  const u32 step = first_step + word;
  const u32 owner = first_step / 4 % TEAM_SIZE;
#ifdef HAS_SHUFFLE
  UNROLL
  for (u32 i = 0; i < IN_FLIGHT; ++i) {
    const u32 mine = fnv(salts[i] ^ step, word_of(mixes[i], word));
    indexes[i] = team_shuffle(mine, owner, TEAM_SIZE) % count;
  }
#else
  // The owner hands out the words, and each thread works out one index instead of all of them.
  if (team_lane() == owner) {
    UNROLL
    for (u32 i = 0; i < IN_FLIGHT; ++i) {
      board->words[team_start() + i] = word_of(mixes[i], word);
    }
  }
  team_sync();
  const u32 mine = team_lane() % IN_FLIGHT;
  u32 salt = salts[0];
  UNROLL
  for (u32 i = 1; i < IN_FLIGHT; ++i) salt = i == mine ? salts[i] : salt;
  board->indexes[local_id()] = fnv(salt ^ step, board->words[team_start() + mine]) % count;
  team_sync();
  UNROLL
  for (u32 i = 0; i < IN_FLIGHT; ++i) indexes[i] = board->indexes[team_start() + i];
#endif
}
