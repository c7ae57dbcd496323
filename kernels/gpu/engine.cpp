#include "kernels/gpu/engine.h"

#include <fmt/format.h>

#include <optional>

#include "kernels/engine/self_test.h"
#include "kernels/engine/tlb_reach.h"
#include "kernels/gpu/compilation.h"
#include "kernels/gpu/placement.h"
#include "kernels/gpu/routing/choice.h"
#include "kernels/gpu/solver.h"
#include "kernels/gpu/tuning_store.h"

namespace dagmine::gpu {
namespace {

/// The host then wakes four times a second, and the card is idle for a thousandth of the time.
constexpr Seconds long_batch_time{0.25};
/// In each launch of a build beside a search. With twice as many, the search loses more than the
/// shorter build saves.
constexpr std::uint32_t narrow_threads_per_unit = 32;

class GpuEngine final : public Engine {
 public:
  GpuEngine(std::shared_ptr<Runtime> runtime, const EngineOptions& options, EngineHost host)
      : runtime_(std::move(runtime)),
        options_(options),
        host_(std::move(host)),
        paths_(runtime_->abilities().code_paths),
        tuning_(*runtime_, options.tuning, host_.cache),
        pipeline_(*runtime_) {}

  LoadReport load(const Algorithm& algorithm, const LightDataset& light, std::uint64_t height,
                  const Progress& progress) override {
    runtime_->enter();
    if (report_ && dataset_->shape().spec.is_table_like(light.spec)) return refill(light, progress);
    unload();
    check_options(algorithm);
    algorithm_ = &algorithm;
    DeviceInfo device = runtime_->device();
    known_reach_bytes_ = read_tlb_reach(host_.cache, device);
    device.free_memory_bytes = runtime_->free_memory_bytes();
    Placement placement(algorithm, light.spec, device, options_, known_reach_bytes_.value_or(0),
                        allows_partial_);
    for (;;) {
      try {
        return report_.emplace(place(light, height, placement, progress));
      } catch (const OutOfMemory& refusal) {
        unload();
        placement.on_refusal(refusal.what());
      }
    }
  }

  void submit(const Batch& batch) override {
    // First, as it drops old kernels, which a driver does only once the device is idle.
    if (!router_) searcher_->look_ahead(shape_, batch.work.height);
    Pipeline::Slot& slot = pipeline_.start();
    slot.batch = batch;
    if (router_) {
      router_->launch(slot, batch);
    } else {
      searcher_->launch(shape_, slot, batch);
    }
  }

  void cancel() override {
    if (can_end_early()) pipeline_.cancel();
  }

  BatchResult collect() override {
    Pipeline::Slot& slot = pipeline_.finish();
    BatchResult result = slot.mailbox.take(slot.batch);
    if (!solver_of(*algorithm_->family)->has_mix_hash) {
      for (Solution& solution : result.solutions) solution.proof = {};
    }
    if (dataset_->shape().is_partial()) {
      result.given_up =
          static_cast<std::uint32_t>(result.batch.nonces.count) - slot.mailbox.take_finished();
    }
    return result;
  }

  [[nodiscard]] bool is_compiling() const override { return searcher_->is_compiling(); }

  void allow_partial(bool is_allowed) override { allows_partial_ = is_allowed; }

  // A table's build is all arithmetic, which its search has to spare. A DAG's would take memory's
  // time from the search however it ran. A desktop is drawn only between launches.
  bool build_beside_search(const Algorithm& algorithm, const std::stop_token& hurried) override {
    const Abilities& abilities = runtime_->abilities();
    if (!algorithm.table || !abilities.overlaps_engines || abilities.drives_display) return false;
    beside_search_ = {narrow_threads_per_unit * runtime_->device().compute_units, hurried};
    return true;
  }

  // Half a percent of the dataset is at least a seventh of the rate, which is worth a rebuild.
  [[nodiscard]] bool has_gained_room() const override {
    const DatasetShape& shape = dataset_->shape();
    const std::uint64_t whole = shape.spec.dataset_bytes();
    const std::uint64_t step = whole / 200;
    const std::uint64_t cap = options_.max_dataset_bytes;
    return shape.is_partial() && (cap == 0 || cap >= std::min(whole, shape.held_bytes() + step)) &&
           runtime_->free_memory_bytes() >= free_at_load_bytes_ + step;
  }

  Row read_item(std::uint32_t index) override { return dataset_->read_item(index); }

  double measure_ceiling(Seconds duration) override {
    return ceiling().measure(dataset_->shape().held_bytes(), duration);
  }

 private:
  [[nodiscard]] bool can_end_early() const {
    return runtime_->abilities().can_end_early && !router_;
  }

  void unload() {
    report_.reset();
    builder_.reset();
    router_.reset();
    ceiling_.reset();
    searcher_.reset();
    dataset_.reset();
  }

  void check_options(const Algorithm& algorithm) const {
    const Solver* const solver = solver_of(*algorithm.family);
    if (solver == nullptr) {
      throw DoesNotFit(
          fmt::format("{} has no kernel for a GPU; use --backend cpu", algorithm.name));
    }
    if (options_.layout == Layout::routed) {
      const std::string obstacle = why_not_routable(*runtime_, algorithm);
      if (!obstacle.empty()) throw DoesNotFit("the routed layout is refused: " + obstacle);
    }
    const std::uint32_t most = group_size_up_to(solver->max_group_size, runtime_->device());
    if (options_.tuning.group_size > most) {
      throw DoesNotFit(
          fmt::format("{} takes a group size of at most {} on this device", algorithm.name, most));
    }
  }

  Ceiling& ceiling() {
    // As many bytes in a launch as a batch of the plain search reads.
    if (!ceiling_) {
      ceiling_.emplace(*runtime_, pipeline_, *dataset_, paths_.front(), *algorithm_,
                       std::uint64_t{plain_batch_size_} * algorithm_->bytes_per_hash);
    }
    return *ceiling_;
  }

  LoadReport refill(const LightDataset& table, const Progress& progress) {
    LoadReport report = *report_;
    report.build_time =
        dataset_->build(pipeline_, *builder_, table.spec.height, beside_search_, progress);
    check_boundaries(*this, *algorithm_, table, report.segment_bytes);
    return report;
  }

  /// Allocates by the plan, and takes the fastest way to search that compiles and hashes correctly.
  LoadReport place(const LightDataset& light, std::uint64_t height, const Placement& placement,
                   const Progress& progress) {
    progress(compiling_stage, 0);
    const LayoutPlan& plan = placement.plan();
    dataset_.emplace(*runtime_, light.spec, plan);
    std::unique_ptr<Buffer> cache;
    if (!algorithm_->table) {
      cache = runtime_->allocate(light.spec.cache_bytes());
      cache->write(0, std::as_bytes(light.cache));
    }
    if (placement.reserve_bytes() > 0) runtime_->allocate(placement.reserve_bytes());

    const bool is_split = plan.segment_bytes.size() > 1;
    LoadReport report{.layout = is_split ? Layout::split : Layout::single,
                      .segment_bytes = plan.segment_bytes,
                      .layout_reason = plan.reason};
    if (is_split && dataset_->shape().segments == 1) {
      report.layout_reason += "; they are mapped into one address range";
    }
    if (dataset_->shape().is_partial()) report.layout = Layout::partial;
    while (true) {
      try {
        bring_up(cache ? Argument(cache.get()) : light.spec.height, height, report, progress);
        self_test(*this, *algorithm_, light, height, plan.segment_bytes);
        break;
      } catch (const CompileError& failure) {
        if (!fall_back(failure)) throw;
      } catch (const SelfTestFailed& failure) {
        if (!fall_back(failure)) throw;
      }
    }
    if (report.layout != Layout::partial) consider_routing(light, report);
    // A desktop is drawn between batches, and a size of the user's is kept.
    if (can_end_early() && !runtime_->abilities().drives_display &&
        options_.tuning.batch_size == 0) {
      report.long_batch_size =
          static_cast<std::uint32_t>(std::min(plain_rate_ * long_batch_time.count(), 0x1p30));
    }
    free_at_load_bytes_ = runtime_->free_memory_bytes() + light.spec.cache_bytes();
    return report;
  }

  void consider_routing(const LightDataset& light, LoadReport& report) {
    try {
      RoutingChoice choice =
          choose_routing(*runtime_, pipeline_, *dataset_, *algorithm_,
                         {.options = options_,
                          .known_reach_bytes = known_reach_bytes_,
                          .plain_rate = plain_rate_,
                          .ceiling = [this]() -> Ceiling& { return ceiling(); }});
      router_ = std::move(choice.router);
      if (router_) {
        self_test(*this, *algorithm_, light, 0, report.segment_bytes);
        report.layout = Layout::routed;
        report.tuning = {Router::group_size, Router::hashes_in_flight, choice.batch_size};
      }
      if (!choice.reason.empty()) report.layout_reason += "; " + choice.reason;
    } catch (const DeviceError& failure) {
      if (options_.layout == Layout::routed) throw;
      router_.reset();
      pipeline_.clear_mailboxes();
      host_.warn(std::string("not routing reads: ") + failure.what());
    }
  }

  bool fall_back(const DeviceError& failure) {
    if (paths_.size() == 1) return false;
    host_.warn(fmt::format("falling back from the {} code path to {}: {}", paths_[0].name,
                           paths_[1].name, failure.what()));
    paths_.erase(paths_.begin());
    return true;
  }

  /// Compiles, builds and tunes on the first code path.
  void bring_up(Argument origin, std::uint64_t height, LoadReport& report,
                const Progress& progress) {
    const CodePath path = paths_.front();
    shape_ = tuning_.recall(*algorithm_, path, dataset_->shape().is_partial());
    const auto source =
        algorithm_->table ? solver_of(*algorithm_->family)->table_source : build_source;
    auto builder = compile_aside(
        *runtime_, source(dataset_->shape(), path, group_size_up_to(128, runtime_->device())));
    searcher_.emplace(*runtime_, pipeline_, *dataset_, path, *algorithm_, height,
                      options_.tuning.batch_size);
    searcher_->prepare({&shape_, 1});

    builder_ = builder.get();
    report.build_time = dataset_->build(pipeline_, *builder_, origin, beside_search_, progress);
    shape_ = tuning_.tune_once(*algorithm_, path, dataset_->shape(), *searcher_, progress);
    plain_rate_ = searcher_->estimate_rate(shape_);
    pipeline_.clear_mailboxes();
    report.code_path = path.name;
    report.tuning = searcher_->tuning(shape_, plain_rate_);
    plain_batch_size_ = searcher_->batch_size(shape_, plain_rate_);
  }

  std::shared_ptr<Runtime> runtime_;
  EngineOptions options_;
  EngineHost host_;
  std::vector<CodePath> paths_;  ///< The first is in use. Those that failed are gone.
  TuningStore tuning_;

  const Algorithm* algorithm_ = nullptr;
  std::optional<std::uint64_t> known_reach_bytes_;
  bool allows_partial_ = true;
  NarrowBuild beside_search_;
  std::uint64_t free_at_load_bytes_ = 0;  ///< Including the light cache, which is freed next.
  SearchShape shape_;
  double plain_rate_ = 0;
  std::uint32_t plain_batch_size_ = 0;

  std::optional<LoadReport> report_;  ///< Of the last load, if that passed its self-test.
  std::optional<DeviceDataset> dataset_;
  std::unique_ptr<Kernel> builder_;
  std::optional<Searcher> searcher_;
  std::optional<Ceiling> ceiling_;
  std::unique_ptr<Router> router_;  ///< Searches in place of `searcher_`, if there is one.
  Pipeline pipeline_;               // After what kernels use, so that they end before it is freed.
};

}  // namespace

std::unique_ptr<Engine> make_engine(std::shared_ptr<Runtime> runtime, const EngineOptions& options,
                                    EngineHost host) {
  return std::make_unique<GpuEngine>(std::move(runtime), options, std::move(host));
}

}  // namespace dagmine::gpu
