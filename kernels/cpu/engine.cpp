#include "kernels/cpu/engine.h"

#include <algorithm>
#include <atomic>
#include <optional>

#include "kernels/cpu/crew.h"
#include "kernels/cpu/huge_pages.h"
#include "kernels/cpu/machine.h"
#include "kernels/room.h"
#include "kernels/self_test.h"

namespace dagmine::cpu {
namespace {

using Clock = std::chrono::steady_clock;

/// One huge page, so that two threads never fault in the same one.
constexpr std::uint64_t items_per_piece = 32768;
constexpr std::uint32_t pieces_per_thread = 8;

/// About a millisecond's worth.
std::uint32_t nonces_per_piece(Family family) {
  return family == Family::kawpow ? 128 : (family == Family::fishhash ? 512 : 1024);
}

std::uint64_t pieces_in(std::uint64_t count, std::uint64_t per_piece) {
  return (count + per_piece - 1) / per_piece;
}

class CpuEngine final : public Engine {
 public:
  CpuEngine(const Routines& routines, const EngineOptions& options)
      : routines_(routines),
        layout_(options.layout),
        fixed_batch_size_(options.tuning.batch_size),
        crew_(options.cpu_threads != 0 ? options.cpu_threads : describe_machine().compute_units) {}

  LoadReport load(const Algorithm& algorithm, const LightDataset& light, std::uint64_t height,
                  const Progress& progress) override {
    if (layout_ == Layout::routed) throw DoesNotFit("the routed layout is refused: it needs CUDA");
    algorithm_ = algorithm;
    piece_size_ = nonces_per_piece(algorithm.family);
    dataset_.reset();
    const DeviceInfo machine = describe_machine();
    require_room(light.spec, machine.free_memory_bytes, machine.total_memory_bytes);
    dataset_.emplace(light.spec.items());

    const auto start = Clock::now();
    build(light, progress);
    const std::uint32_t batch_size =
        fixed_batch_size_ != 0 ? fixed_batch_size_ : crew_.size() * pieces_per_thread * piece_size_;
    const LoadReport report{.segment_bytes = {light.spec.dataset_bytes()},
                            .layout_reason = "one block of " + std::string(dataset_->pages()),
                            .code_path = std::string(routines_.name),
                            .tuning = {.batch_size = batch_size},
                            .build_time = Clock::now() - start};
    self_test(*this, algorithm, light, height, report.segment_bytes);
    return report;
  }

  void submit(const Batch& batch) override {
    Search& search = searches_.emplace_back();
    search.job = {&algorithm_, dataset_->rows(), batch.work};
    if (algorithm_.family == Family::kawpow) {
      search.job.program =
          kawpow_program(algorithm_.kawpow, algorithm_.period_at(batch.work.height));
    }
    search.result.batch = batch;
    search.done = crew_.start(pieces_in(batch.nonces.count, piece_size_),
                              [this, &search](std::uint64_t piece) { run(search, piece); });
  }

  BatchResult collect() override {
    searches_.front().done.wait();
    BatchResult result = std::move(searches_.front().result);
    searches_.pop_front();
    std::ranges::sort(result.solutions, {}, &Solution::nonce);
    return result;
  }

  Row read_item(std::uint32_t index) override { return dataset_->rows()[index]; }

  double measure_ceiling(Seconds duration) override {
    constexpr std::uint32_t reads_per_turn = 1 << 16;
    std::atomic<std::uint64_t> turns = 0;
    const auto start = Clock::now();
    const auto read_until_time = [&](std::uint64_t /*piece*/) {
      do {
        [[maybe_unused]] const volatile std::uint32_t sum =
            read_at_random(dataset_->rows(), algorithm_.bytes_per_read, ++turns, reads_per_turn);
      } while (Clock::now() - start < duration);
    };
    crew_.start(crew_.size(), read_until_time).wait();
    return static_cast<double>(turns * reads_per_turn * algorithm_.bytes_per_read) /
           Seconds(Clock::now() - start).count();
  }

 private:
  struct Search {
    Job job;
    std::mutex mutex;
    BatchResult result;
    std::future<void> done;
  };

  void build(LightDataset light, const Progress& progress) {
    // Building is random reads of the cache, so it needs huge pages as much as the dataset does.
    const HugeRows cache(light.cache.size());
    std::ranges::copy(light.cache, cache.rows().begin());
    light.cache = cache.rows();

    const std::span<Row> items = dataset_->rows();
    const std::uint64_t pieces = pieces_in(items.size(), items_per_piece);
    const std::uint64_t pieces_per_report = crew_.size() * pieces_per_thread;
    for (std::uint64_t done = 0; done < pieces; done += pieces_per_report) {
      progress("building", static_cast<double>(done) / static_cast<double>(pieces));
      const auto build_piece = [&](std::uint64_t piece) {
        const std::uint64_t first = (done + piece) * items_per_piece;
        routines_.build(light, static_cast<std::uint32_t>(first),
                        items.subspan(first, std::min(items_per_piece, items.size() - first)));
      };
      crew_.start(std::min(pieces_per_report, pieces - done), build_piece).wait();
    }
    progress("building", 1);
  }

  void run(Search& search, std::uint64_t piece) const {
    const NonceRange& nonces = search.result.batch.nonces;
    const std::uint64_t skipped = piece * piece_size_;
    const std::uint64_t count = std::min<std::uint64_t>(piece_size_, nonces.count - skipped);
    std::vector<Solution> found;
    routines_.search(search.job, {nonces.first + skipped, count}, found);
    const std::lock_guard lock(search.mutex);
    for (const Solution& solution : found) {
      if (search.result.solutions.size() < max_solutions) {
        search.result.solutions.push_back(solution);
      } else {
        ++search.result.overflow;
      }
    }
  }

  Routines routines_;
  Layout layout_;
  std::uint32_t fixed_batch_size_;  ///< 0 if there is none.
  Algorithm algorithm_;
  std::uint32_t piece_size_ = 0;
  std::optional<HugeRows> dataset_;
  std::deque<Search> searches_;
  Crew crew_;  // Last, so that its threads stop before what they read is freed.
};

}  // namespace

std::unique_ptr<Engine> make_engine(const Routines& routines, const EngineOptions& options) {
  return std::make_unique<CpuEngine>(routines, options);
}

}  // namespace dagmine::cpu
