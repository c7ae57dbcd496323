#include "kernels/algo/algorithm.h"

#include <array>
#include <stdexcept>

#include "kernels/algo/names.h"

namespace dagmine {
namespace {

// A cache of 16 MiB and a dataset of 1 GiB, which grow by 128 KiB and 8 MiB.
constexpr Growth usual_cache{.start = 1 << 18, .step = 1 << 11};
constexpr Growth usual_dataset{.start = 1 << 23, .step = 1 << 16};

/// Filler with one letter in each word.
template <std::size_t Words>
constexpr std::array<std::uint32_t, Words> spelled(std::string_view letters) {
  std::array<std::uint32_t, Words> words{};
  for (std::size_t i = 0; i < Words; ++i) words[i] = static_cast<unsigned char>(letters.at(i));
  return words;
}

constexpr Algorithm ethash_like(Algorithm row) {
  row.family = Family::ethash;
  row.parents = 256;
  row.bytes_per_read = 128;
  row.bytes_per_hash = 64 * row.bytes_per_read;
  return row;
}

constexpr Algorithm kawpow_like(Algorithm row) {
  row.family = Family::kawpow;
  row.parents = 512;
  row.bytes_per_read = 256;
  row.bytes_per_hash = 64 * row.bytes_per_read;
  return row;
}

constexpr Algorithm fishhash_like(Algorithm row) {
  row.family = Family::fishhash;
  row.parents = 512;
  row.bytes_per_read = 128;
  row.bytes_per_hash = 96 * row.bytes_per_read;
  return row;
}

constexpr Algorithm tiny(std::string_view name, Algorithm row) {
  row.name = name;
  row.cache_rows = {.start = 1 << 8, .step = 1 << 4};
  row.dataset_pages = {.start = 1 << 13, .step = 1 << 8};
  return row;
}

constexpr Algorithm ethash = ethash_like({.name = "ethash",
                                          .blocks_per_epoch = 30'000,
                                          .cache_rows = usual_cache,
                                          .dataset_pages = usual_dataset});

constexpr Algorithm etchash = ethash_like({.name = "etchash",
                                           .blocks_per_epoch = 30'000,
                                           .long_epochs_from = 11'700'000,
                                           .cache_rows = usual_cache,
                                           .dataset_pages = usual_dataset});

constexpr Algorithm kawpow = kawpow_like({.name = "kawpow",
                                          .blocks_per_epoch = 7'500,
                                          .cache_rows = usual_cache,
                                          .dataset_pages = usual_dataset,
                                          .kawpow = {.blocks_per_period = 3,
                                                     .registers = 32,
                                                     .table_steps = 11,
                                                     .math_steps = 18,
                                                     .opening = spelled<15>("rAVENCOINKAWPOW"),
                                                     .closing = spelled<9>("rAVENCOIN")}});

constexpr Algorithm firopow =
    kawpow_like({.name = "firopow",
                 .blocks_per_epoch = 1'300,
                 .final_epoch = FinalEpoch{.from_height = 1'205'100, .number = 650},
                 .cache_rows = usual_cache,
                 .dataset_pages = {.start = 3 << 22, .step = usual_dataset.step},
                 .kawpow = {.blocks_per_period = 1,
                            .registers = 32,
                            .table_steps = 11,
                            .math_steps = 18,
                            .opening = {1, 0, 0, 0, 0, 0, 0, 0, 0x80008081},
                            .closing = {0, 1, 0, 0, 0, 0, 0, 0, 0x80008081}}});

constexpr Algorithm evrprogpow =
    kawpow_like({.name = "evrprogpow",
                 .blocks_per_epoch = 12'000,
                 .cache_rows = usual_cache,
                 .dataset_pages = {.start = 3 << 23, .step = usual_dataset.step},
                 .kawpow = {.blocks_per_period = 3,
                            .registers = 32,
                            .table_steps = 11,
                            .math_steps = 18,
                            .opening = spelled<15>("EVRMORE-PROGPOW"),
                            .closing = spelled<9>("EVRMORE-P")}});

constexpr Algorithm meowpow = kawpow_like({.name = "meowpow",
                                           .blocks_per_epoch = 7'500,
                                           .cache_rows = usual_cache,
                                           .dataset_pages = usual_dataset,
                                           .faster_growth = {.from_epoch = 110, .factor = 4},
                                           .kawpow = {.blocks_per_period = 6,
                                                      .registers = 16,
                                                      .table_steps = 6,
                                                      .math_steps = 9,
                                                      .opening = spelled<15>("MEOWCOINMEOWPOW"),
                                                      .closing = spelled<9>("MEOWCOINM")}});

constexpr Algorithm fishhash = fishhash_like(
    {.name = "fishhash",
     .fixed_seed = Hash256{{0xeb, 0x01, 0x63, 0xae, 0xf2, 0xab, 0x1c, 0x5a, 0x66, 0x31, 0x0c,
                            0x1c, 0x14, 0xd6, 0x0f, 0x42, 0x55, 0xa9, 0xb3, 0x9b, 0x0e, 0xdf,
                            0x26, 0x53, 0x98, 0x44, 0xf1, 0x17, 0xad, 0x67, 0x21, 0x19}},
     .cache_rows = {.start = 1'179'641},
     .dataset_pages = {.start = 37'748'717}});

constexpr std::array table{ethash,
                           etchash,
                           kawpow,
                           firopow,
                           evrprogpow,
                           meowpow,
                           fishhash,
                           tiny("ethash-tiny", ethash),
                           tiny("kawpow-tiny", kawpow),
                           tiny("fishhash-tiny", fishhash)};

}  // namespace

std::span<const Algorithm> algorithms() {
  return table;
}

const Algorithm* find_algorithm(std::string_view name) {
  return find_named(algorithms(), &Algorithm::name, name);
}

const Algorithm& algorithm_named(std::string_view name) {
  if (const Algorithm* algorithm = find_algorithm(name)) return *algorithm;
  throw std::invalid_argument("unknown algorithm \"" + std::string(name) + "\"; use one of " +
                              algorithm_names());
}

std::string algorithm_names() {
  return list_names(algorithms(), &Algorithm::name);
}

}  // namespace dagmine
