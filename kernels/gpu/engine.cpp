#include "kernels/gpu/engine.h"

#include <fmt/format.h>

#include <optional>

#include "kernels/gpu/tuning_store.h"
#include "kernels/room.h"
#include "kernels/self_test.h"
#include "kernels/store/tlb_reach.h"

namespace dagmine::gpu {
namespace {

using Clock = std::chrono::steady_clock;

/// A driver that refuses buffers a 32nd of the first plan's size is simply out of memory.
constexpr int max_refusals = 5;

class GpuEngine final : public Engine {
 public:
  GpuEngine(std::unique_ptr<Runtime> runtime, const EngineOptions& options, EngineHost host)
      : runtime_(std::move(runtime)),
        options_(options),
        host_(std::move(host)),
        paths_(runtime_->code_paths()),
        tuning_(runtime_->device(), options.tuning, host_.cache),
        pipeline_(*runtime_) {}

  LoadReport load(const Algorithm& algorithm, const LightDataset& light, std::uint64_t height,
                  const Progress& progress) override {
    if (algorithm.family != Family::ethash) throw DoesNotFit("this back end has no kernel for it");
    unload();
    const DeviceInfo& device = runtime_->device();
    const std::uint64_t free_bytes = runtime_->free_memory_bytes();
    require_room(light.spec, free_bytes, device.total_memory_bytes);
    LayoutRequest request{.dataset_bytes = light.spec.dataset_bytes(),
                          .free_bytes = free_bytes != 0 ? free_bytes : device.total_memory_bytes,
                          .max_buffer_bytes = device.max_buffer_bytes,
                          .tlb_reach_bytes = read_tlb_reach(host_.cache, device).value_or(0),
                          .layout = options_.layout,
                          .chunk_bytes = options_.chunk_bytes};

    for (int refusals = 0;; ++refusals) {
      const LayoutPlan plan = plan_layout(request);
      try {
        return place(algorithm, light, height, plan, progress);
      } catch (const OutOfMemory& refusal) {
        unload();
        if (refusals == max_refusals) {
          throw DoesNotFit(fmt::format(
              "the driver refused memory for a DAG of {}, also in {} pieces ({}); close other "
              "programs that use the device",
              format_size(request.dataset_bytes), plan.segment_bytes.size(), refusal.what()));
        }
        request.refused_bytes = plan.segment_bytes.front();
      }
    }
  }

  void submit(const Batch& batch) override { searcher_->launch(shape_, pipeline_.start(), batch); }

  BatchResult collect() override {
    Pipeline::Slot& slot = pipeline_.finish();
    return slot.mailbox.take(slot.batch);
  }

  Row read_item(std::uint32_t index) override { return dataset_->read_item(index); }

  double measure_ceiling(Seconds duration) override {
    const std::uint32_t group_size =
        std::min(256U, std::bit_floor(runtime_->device().max_group_size));
    // As many bytes in a launch as a batch of the search reads.
    const std::uint64_t threads =
        std::uint64_t{std::min(batch_size_, 1U << 28)} * 8 / group_size * group_size + group_size;
    const auto read_for = [&](Seconds time) {
      const std::uint32_t first_seed = ceiling_seed_;
      const auto end = Clock::now() + time;
      const Seconds taken = pipeline_.run([&](Pipeline::Slot& slot) {
        if (ceiling_seed_ != first_seed && Clock::now() >= end) return false;
        slot.stream->launch(*ceiling_kernel_, threads,
                            dataset_->arguments({slot.mailbox.buffer(), ceiling_seed_++}));
        return true;
      });
      return static_cast<double>((ceiling_seed_ - first_seed) * threads *
                                 ceiling_bytes_per_thread) /
             taken.count();
    };
    if (!ceiling_kernel_) {
      ceiling_kernel_ =
          runtime_->compile(ceiling_source(dataset_->shape(), paths_.front(), group_size));
      read_for(Seconds(0.02));
    }
    return read_for(duration);
  }

 private:
  void unload() {
    ceiling_kernel_.reset();
    searcher_.reset();
    dataset_.reset();
  }

  /// Allocates by the plan, and takes the fastest code path that compiles and hashes correctly.
  LoadReport place(const Algorithm& algorithm, const LightDataset& light, std::uint64_t height, const LayoutPlan& plan,
                   const Progress& progress) {
    dataset_.emplace(*runtime_, light.spec, plan);
    const auto cache = runtime_->allocate(light.spec.cache_bytes());
    cache->write(0, std::as_bytes(light.cache));

    const bool is_split = plan.segment_bytes.size() > 1;
    LoadReport report{.layout = is_split ? Layout::split : Layout::single,
                      .segment_bytes = plan.segment_bytes,
                      .layout_reason = plan.reason};
    if (is_split && dataset_->shape().segments == 1) {
      report.layout_reason += "; they are mapped into one address range";
    }
    while (true) {
      try {
        bring_up(algorithm, *cache, report, progress);
        self_test(*this, algorithm, light, height, plan.segment_bytes);
        return report;
      } catch (const CompileError& failure) {
        if (!fall_back(failure)) throw;
      } catch (const SelfTestFailed& failure) {
        if (!fall_back(failure)) throw;
      }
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
  void bring_up(const Algorithm& algorithm, const Buffer& cache, LoadReport& report,
                const Progress& progress) {
    const CodePath path = paths_.front();
    progress("compiling", 0);
    const auto start = Clock::now();
    shape_ = tuning_.recall(algorithm, path);
    const std::uint32_t group_size =
        std::min(128U, std::bit_floor(runtime_->device().max_group_size));
    auto builder = std::async(std::launch::async, &Runtime::compile, runtime_.get(),
                              build_source(dataset_->shape(), path, group_size));
    searcher_.emplace(*runtime_, pipeline_, *dataset_, path);
    searcher_->prepare({&shape_, 1});
    const Seconds compile_time = Clock::now() - start;

    report.build_time = dataset_->build(pipeline_, *builder.get(), cache, progress);
    shape_ = tuning_.tune_once(algorithm, path, dataset_->shape().spec, *searcher_, compile_time,
                               progress);
    batch_size_ = options_.tuning.batch_size != 0
                      ? options_.tuning.batch_size
                      : searcher_->batch_size(shape_, searcher_->estimate_rate(shape_));
    report.code_path = path.name;
    report.tuning = {shape_.group_size, shape_.hashes_in_flight, batch_size_};
  }

  std::unique_ptr<Runtime> runtime_;
  EngineOptions options_;
  EngineHost host_;
  std::vector<CodePath> paths_;  ///< The first is in use. Those that failed are gone.
  TuningStore tuning_;
  std::optional<DeviceDataset> dataset_;
  std::optional<Searcher> searcher_;
  std::unique_ptr<Kernel> ceiling_kernel_;
  Pipeline pipeline_;  // After what kernels use, so that they end before it is freed.
  SearchShape shape_;
  std::uint32_t batch_size_ = 0;
  std::uint32_t ceiling_seed_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_engine(std::unique_ptr<Runtime> runtime, const EngineOptions& options,
                                    EngineHost host) {
  return std::make_unique<GpuEngine>(std::move(runtime), options, std::move(host));
}

}  // namespace dagmine::gpu
