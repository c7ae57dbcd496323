// A device that holds a dataset and searches nonces. Mining and the benchmark both use this.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <numeric>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "base/cache_folder.h"
#include "kernels/algo/dag/dataset.h"
#include "kernels/algo/work.h"
#include "kernels/engine/options.h"

namespace dagmine {

using Seconds = std::chrono::duration<double>;

/// The device or its driver failed. The process that used it should end.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The driver refused memory. Some do so only at a buffer's first use, so any call may throw this.
struct OutOfMemory : DeviceError {
  using DeviceError::DeviceError;
};

/// This dataset cannot be placed as asked. The engine is sound, and may load another.
struct DoesNotFit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device gave a wrong answer.
struct SelfTestFailed : DeviceError {
  using DeviceError::DeviceError;
};

/// What an engine borrows from the program around it.
struct EngineHost {
  CacheFolder cache;
  /// Is called with anything that a user should know, such as a fall back to a slower path.
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

/// The stages of a load, in their order.
inline constexpr std::string_view compiling_stage = "compiling";
inline constexpr std::string_view building_stage = "building";
inline constexpr std::string_view tuning_stage = "tuning";
inline constexpr std::string_view testing_stage = "testing";

/// Told the stage and how much of it is done, from 0 to 1.
/// It is called on the loading thread, and may throw to abandon the load.
using Progress = std::function<void(std::string_view stage, double fraction)>;

struct LoadReport {
  Layout layout = Layout::single;
  std::vector<std::uint64_t> segment_bytes;
  std::string layout_reason;
  std::string code_path;  ///< "shuffle", "local memory", "avx2", ...
  Tuning tuning;
  /// The nonces of a batch that `ends_at_solution`, or 0 if the engine should be given none.
  std::uint32_t long_batch_size = 0;
  Seconds build_time{};  ///< Of the dataset alone.

  /// Of the dataset. A partial layout holds only its start.
  [[nodiscard]] std::uint64_t held_bytes() const {
    return std::reduce(segment_bytes.begin(), segment_bytes.end());
  }
};

struct Batch {
  Work work;
  NonceRange nonces;  ///< 1 to 2^30 of them. `LoadReport::tuning` has the best count.
  /// Only if `LoadReport::long_batch_size` is set. It can then be long, and yet delay no share.
  bool ends_at_solution = false;
};

struct BatchResult {
  Batch batch;  ///< With the nonces that were searched: if it ended early, only the first few.
  /// Nonces whose hash meets the target's leading bits, in rising order.
  std::vector<Solution> solutions;
  /// Further ones, that found no room: a very easy target gives more than `max_solutions`.
  std::uint32_t overflow = 0;
  std::uint32_t given_up = 0;  ///< Nonces whose hash needed a page that a partial dataset lacks.
  std::uint64_t dropped_edges = 0;  ///< Of its graphs, for lack of room in a bucket.

  [[nodiscard]] std::uint64_t hashes() const { return batch.nonces.count - given_up; }
};

struct StageTime {
  std::string name;
  Seconds time{};
};

/// Not thread-safe: one thread makes every call, except as `cancel` says.
class Engine {
 public:
  /// Keeping this many batches submitted leaves the device no idle moment.
  static constexpr std::size_t max_in_flight = 2;
  static constexpr std::uint32_t max_solutions = 256;

  virtual ~Engine() = default;

  /// Frees the dataset in hand, builds this one, tunes the search, and checks both against the
  /// reference code. No batch may be in flight. The light cache is not needed afterwards.
  /// `height` is the one that will be mined first. A table of the size in hand is only rebuilt in
  /// place, and checked. It may be called on another thread than the last call was.
  virtual LoadReport load(const Algorithm& algorithm, const LightDataset& dataset,
                          std::uint64_t height, const Progress& progress) = 0;

  /// Starts a batch and returns at once. Its work may have any height: an engine prepares the next
  /// period by itself, and only a jump to another can make this wait for a compiler.
  virtual void submit(const Batch& batch) = 0;
  /// Ends the batches in flight as soon as it can. Each must still be collected. Another thread
  /// may call it during `collect`. Through OpenCL, and when reads are routed, a batch runs to its
  /// end.
  virtual void cancel() {}
  /// Throws away what is in flight and has not ended, where `cancel` would have to finish it: a
  /// graph cannot be cut short. Each batch must still be collected.
  virtual void abandon() {}
  /// For batches that may take long and cannot be cancelled: sleeps until `collect` would return at
  /// once. False if `stop` woke it, or a second has passed.
  virtual bool await(const std::stop_token& /*stop*/) { return true; }
  /// Sleeps until the oldest batch in flight has ended.
  virtual BatchResult collect() = 0;

  /// Whether a later period's program is being compiled, which slows some drivers' launches.
  [[nodiscard]] virtual bool is_compiling() const { return false; }

  /// While this is off, a load refuses a dataset that it could hold only in part.
  virtual void allow_partial(bool /*is_allowed*/) {}
  /// Asks it to build on a small part of the device until `hurried` is stopped, and to leave the
  /// rest to another engine's search. False if it cannot do so for this algorithm.
  virtual bool build_beside_search(const Algorithm& /*algorithm*/,
                                   const std::stop_token& /*hurried*/) {
    return false;
  }
  /// Whether its dataset is partial, and memory for more of it has been freed since the load.
  [[nodiscard]] virtual bool has_gained_room() const { return false; }

  /// One that the device holds.
  virtual Row read_item(std::uint32_t /*index*/) { throw std::logic_error("there is no dataset"); }
  /// Reads the dataset at random for about this long, in reads of the algorithm's size of which
  /// none depends on another. Returns bytes per second: the limit that memory sets on the search.
  virtual double measure_ceiling(Seconds /*duration*/) { return 0; }
  /// Of one nonce, in an algorithm that has graphs. No batch may be in flight.
  virtual std::vector<StageTime> time_stages(const Work& /*work*/) { return {}; }
};

}  // namespace dagmine
