// Builds Autolykos's table. An element hashes its index, the height, and the numbers 0 to 1023. It
// is kept as eight words, the most significant first, with a top byte of 0.

DEVICE void build_element(Dataset dataset, u32 index, u32 height) {
  u64 state[8];
  blake2b_start(state);
  KEEP_LOOP
  for (u32 number = 0; number <= 64; ++number) {
    const bool is_last = number == 64;
    u64 block[16];
    UNROLL
    for (u32 k = 0; k < 16; ++k) block[k] = big_lane(0, is_last && k > 0 ? 0 : 16 * number + k - 1);
    if (number == 0) block[0] = big_lane(index, height);
    blake2b_compress(state, block, 128 * number + (is_last ? 8 : 128), is_last);
  }
  *element_quad_at(dataset, index, 0) = make_uint4(
      big_word(state, 0) & 0xffffff, big_word(state, 1), big_word(state, 2), big_word(state, 3));
  *element_quad_at(dataset, index, 1) =
      make_uint4(big_word(state, 4), big_word(state, 5), big_word(state, 6), big_word(state, 7));
}

// An item is two elements. Any number of threads can build them, so a build can leave most of the
// device to a search.
KERNEL build_table(DATASET_PARAMETERS, u32 height, u32 first_item, u32 items) {
  OPEN_DATASET(dataset);
  KEEP_LOOP
  for (u32 offset = global_id(); offset < 2 * items; offset += global_size()) {
    build_element(dataset, 2 * first_item + offset, height);
  }
}
