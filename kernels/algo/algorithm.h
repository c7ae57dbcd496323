// The table of algorithms. A chain's variant of a hash is a row here, not code.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace dagmine {

/// Sizes grow with the epoch: each is `unit` times the largest prime up to `start + step * epoch`.
struct Growth {
  std::uint32_t start = 0;
  std::uint32_t step = 0;
  std::uint32_t unit = 1;
};

/// From the epoch `from_epoch` on, sizes are those of `factor` times the epoch.
struct FasterGrowth {
  std::uint32_t from_epoch = 0;
  std::uint32_t factor = 1;
};

/// From the height `from_height` on, the epoch is `number` for ever.
struct FinalEpoch {
  std::uint64_t from_height = 0;
  std::uint32_t number = 0;
};

/// A table takes the place of a DAG: it has no light cache, and all of it changes with every block.
/// Epochs set only its size. From `from_epoch` on, each has `elements / 100 * percent` of the last.
struct TableGrowth {
  std::uint32_t elements = 0;
  std::uint32_t from_epoch = UINT32_MAX;
  std::uint32_t percent = 100;
};

/// What a pool's job holds besides its target. A pool dialect serves the algorithms of one form.
enum class JobForm {
  header_and_seed,
  header_and_height,
  block_header,
  message_and_height,
  header_seed_and_height,
  header_and_time,
  height_and_header,
  mining_hash,  ///< Tari's.
  pre_pow,      ///< Grin's: a header without its nonce.
};

/// The length of a proof's cycle, in an algorithm that has graphs. About one graph in 42 has one.
inline constexpr std::uint32_t cycle_edges = 42;

struct Family;

struct Algorithm {
  std::string_view name;
  const Family* family = nullptr;      ///< Its algorithms share their code, on every back end.
  std::uint32_t blocks_per_epoch = 0;  ///< 0 if there is only one dataset, counted as epoch 0.
  /// ECIP-1099: from this height on epochs are twice as long, and seeds advance two at a time.
  std::optional<std::uint64_t> long_epochs_from;
  std::optional<FinalEpoch> final_epoch;
  std::optional<Hash256> fixed_seed;  ///< Takes the place of the seed chain.
  Growth cache_rows;                  ///< Left empty if there is no light cache.
  Growth dataset_pages;               ///< Left empty if there is no dataset.
  FasterGrowth faster_growth;
  std::optional<TableGrowth> table;
  /// Cache rows mixed into each dataset item.
  std::uint32_t parents = 0;
  /// Dataset bytes that one hash reads, and how many of them lie together.
  std::uint32_t bytes_per_hash = 0;
  std::uint32_t bytes_per_read = 0;
  std::uint32_t blocks_per_period = 0;  ///< 0 if the same program runs at every height.
  std::uint32_t edge_bits = 0;          ///< Of the graph that each nonce makes, if it makes one.
  const void* variant = nullptr;        ///< Whatever else its family needs to know of it.
  std::optional<JobForm> job_form;      ///< If it is not its family's.
  /// Its chain reads a final hash as a little-endian number, so a solution has it reversed.
  bool is_little_endian = false;

  [[nodiscard]] bool has_epochs() const { return blocks_per_epoch != 0; }
  [[nodiscard]] bool has_graphs() const { return edge_bits != 0; }
  /// About the least memory in which a GPU can trim its graphs.
  [[nodiscard]] std::uint64_t least_graph_bytes() const {
    return has_graphs() ? (std::uint64_t{4} << edge_bits) / 5 : 0;
  }
  /// On average. Only a proof has a final hash.
  [[nodiscard]] double nonces_per_proof() const { return has_graphs() ? cycle_edges : 1; }
  [[nodiscard]] bool has_periods() const { return blocks_per_period != 0; }
  /// No chain uses these: a dataset of 1 MiB runs the whole miner in milliseconds.
  [[nodiscard]] bool is_tiny() const { return name.ends_with("-tiny"); }
  /// Which program runs at this height.
  [[nodiscard]] std::uint64_t period_at(std::uint64_t height) const {
    return has_periods() ? height / blocks_per_period : 0;
  }
};

/// Those of every family, with the tiny ones last.
std::span<const Algorithm> algorithms();
/// Null if there is none of that name. Letter case does not matter.
const Algorithm* find_algorithm(std::string_view name);
/// Throws std::invalid_argument, with the names that exist, if there is none.
const Algorithm& algorithm_named(std::string_view name);
/// "ethash, etchash, ...", for messages.
std::string algorithm_names();

}  // namespace dagmine
