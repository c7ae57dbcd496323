#include "kernels/algo/cuckoo/gpu_trimmer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "base/clock.h"
#include "base/os/machine.h"
#include "kernels/engine/room.h"

namespace dagmine::cuckoo {
namespace {

using gpu::Argument;
using gpu::Buffer;

/// For kernels, and for the driver's rounding. A driver that does not say what is free needs more.
constexpr std::uint64_t reserve_bytes = 128 * mib;
constexpr std::uint64_t reserve_of_total_bytes = 512 * mib;
/// So that no launch nears a display driver's time limit.
constexpr std::uint32_t blocks_per_recovery = 1U << 22;

/// "round 2", "rounds 5 to 8", and so on. A lean round is a stage of its own.
std::string stage_of(const Step& step, const Plan& plan) {
  if (step.round == 0) return "making edges";
  const std::uint32_t end = std::bit_ceil(step.round);
  const std::uint32_t first = std::max(end / 2, plan.lean_rounds) + 1;
  const std::uint32_t last = std::min(end, plan.rounds);
  if (step.round < first || first == last) return fmt::format("round {}", step.round);
  return fmt::format("rounds {} to {}", first, last);
}

class GpuTrimmer final : public Trimmer {
 public:
  GpuTrimmer(gpu::Runtime& runtime, const PlanRequest& request, Plan plan)
      : request_(request), plan_(std::move(plan)), path_(runtime.abilities().code_paths.front()) {
    for (const KernelKind kind : all_kernel_kinds) {
      const gpu::Source source = source_of(kind, request.graph, request.shapes, path_);
      kernels_.push_back({runtime.compile(source), source.group_size});
    }
    // A kernel is given every buffer, also those that its plan leaves empty.
    const auto allocate = [&](std::uint64_t size_bytes) {
      return runtime.allocate(std::max<std::uint64_t>(size_bytes, 16));
    };
    while (slabs_.size() < plan_.slabs) slabs_.push_back(allocate(plan_.slab_bytes));
    stored_marks_ = allocate(plan_.stored_mark_bytes);
    dead_ = allocate(plan_.dead_bytes);
    recovered_ = allocate(sizeof(RecoveryList));
    stop_word_ = runtime.allocate_mailbox(sizeof(std::uint32_t));
    set_stop_word(0);
    for (Output& output : outputs_) {
      output = {allocate(plan_.counter_words * sizeof(std::uint32_t)),
                allocate(plan_.survivor_room * sizeof(Ends))};
    }
    stream_ = runtime.open_stream();
    recovery_stream_ = runtime.open_stream();
  }

  [[nodiscard]] LoadReport report() const override {
    return {.layout = Layout::split,
            .layout_reason = plan_.text(),
            .code_path = std::string(path_.name),
            .tuning = {.group_size = request_.shapes.trim.group_size}};
  }

  void start(const SipKeys& keys) override {
    begin();
    launch(plan_.steps, keys);
  }

  bool has_ended() override {
    if (!stream_->has_ended()) return false;
    stream_->wait();
    ended_ = in_hand_;
    return true;
  }

  // OpenCL does not promise that a running kernel sees this. The graph then runs to its end.
  void abandon() override { set_stop_word(1); }

  Survivors survivors() override {
    std::array<std::uint32_t, survivors_word + 1> counters{};
    ended_->counters->read(0, std::as_writable_bytes(std::span(counters)));
    std::vector<Ends> edges(std::min(counters[survivors_word], plan_.survivor_room));
    if (!edges.empty()) ended_->survivors->read(0, std::as_writable_bytes(std::span(edges)));
    return {std::move(edges), counters[dropped_word]};
  }

  std::vector<std::uint32_t> numbers_of(const SipKeys& keys,
                                        std::span<const Ends, cycle_edges> ends) override {
    RecoveryList list;
    std::ranges::transform(ends, list.wanted.begin(), [](const Ends& edge) { return edge[0]; });
    recovered_->write(0, bytes_of(list));
    const std::uint32_t blocks = std::min(request_.graph.blocks(), blocks_per_recovery);
    for (std::uint32_t first = 0; first < request_.graph.blocks(); first += blocks) {
      const Argument arguments[] = {recovered_.get(), keys[0], keys[1], keys[2],
                                    keys[3],          first,   blocks};
      recovery_stream_->launch(kernel(KernelKind::recover), blocks / 4, arguments);
    }
    recovery_stream_->wait();
    recovered_->read(0, std::as_writable_bytes(std::span(&list, 1)));
    return {list.numbers.begin(), list.numbers.begin() + std::min(list.count, most_recovered)};
  }

  std::vector<StageTime> time_stages(const SipKeys& keys) override {
    std::vector<StageTime> stages;
    Clock::time_point start = Clock::now();
    begin();
    for (auto step = plan_.steps.begin(); step != plan_.steps.end();) {
      const std::string name = stage_of(*step, plan_);
      const auto end = std::find_if(step, plan_.steps.end(), [&](const Step& later) {
        return stage_of(later, plan_) != name;
      });
      launch({std::exchange(step, end), end}, keys);
      stream_->wait();
      const Clock::time_point now = Clock::now();
      stages.push_back({name, now - std::exchange(start, now)});
    }
    ended_ = in_hand_;
    return stages;
  }

 private:
  /// As recover.cl has it.
  struct RecoveryList {
    std::array<std::uint32_t, cycle_edges> wanted{};
    std::uint32_t count = 0;
    std::array<std::uint32_t, most_recovered> numbers{};
  };
  struct Compiled {
    std::unique_ptr<gpu::Kernel> kernel;
    std::uint32_t group_size = 0;
  };
  struct Output {
    std::unique_ptr<Buffer> counters;
    std::unique_ptr<Buffer> survivors;
  };

  [[nodiscard]] const gpu::Kernel& kernel(KernelKind kind) const {
    return *kernels_[static_cast<std::size_t>(kind)].kernel;
  }

  void set_stop_word(std::uint32_t value) {
    stop_word_->write(0, bytes_of(value));
    is_stopped_ = value != 0;
  }

  void begin() {
    if (is_stopped_) set_stop_word(0);
    in_hand_ = &outputs_[in_hand_ == outputs_.data() ? 1 : 0];
    clear(*in_hand_->counters, plan_.counter_words);
    if (plan_.dead_bytes != 0) clear(*dead_, static_cast<std::uint32_t>(plan_.dead_bytes / 4));
  }

  void clear(const Buffer& buffer, std::uint32_t words) {
    const Argument arguments[] = {&buffer, words};
    stream_->launch_unwatched(kernel(KernelKind::clear), words / 16 + 1, arguments);
  }

  void launch(std::span<const Step> steps, const SipKeys& keys) {
    for (const Step& step : steps) launch(step, keys, &step == &steps.back());
  }

  void launch(const Step& step, const SipKeys& keys, bool is_last) {
    const Buffer* const to =
        step.to.slab < slabs_.size() ? slabs_[step.to.slab].get() : in_hand_->survivors.get();
    // clang-format off
    const Argument arguments[] = {
        in_hand_->counters.get(), stop_word_.get(), slabs_[step.from.slab].get(), to,
        stored_marks_.get(), dead_.get(), keys[0], keys[1], keys[2], keys[3],
        step.from.sizes, step.from.room, step.from.bits, step.to.sizes, step.to.room, step.to.bits,
        step.flags, step.first_block, step.blocks, step.slot_bits, step.multiplier};
    // clang-format on
    const Compiled& compiled = kernels_[static_cast<std::size_t>(step.kernel)];
    const std::uint64_t threads = std::uint64_t{step.groups} * compiled.group_size;
    if (is_last) return stream_->launch(*compiled.kernel, threads, arguments);
    stream_->launch_unwatched(*compiled.kernel, threads, arguments);
  }

  PlanRequest request_;
  Plan plan_;
  gpu::CodePath path_;
  std::vector<Compiled> kernels_;  ///< By kind.
  std::vector<std::unique_ptr<Buffer>> slabs_;
  std::unique_ptr<Buffer> stored_marks_;
  std::unique_ptr<Buffer> dead_;
  std::unique_ptr<Buffer> recovered_;
  std::unique_ptr<Buffer> stop_word_;
  bool is_stopped_ = false;
  std::array<Output, 2> outputs_;
  Output* in_hand_ = nullptr;
  Output* ended_ = nullptr;
  // Last, so that their kernels end before anything is freed.
  std::unique_ptr<gpu::Stream> stream_;
  std::unique_ptr<gpu::Stream> recovery_stream_;
};

}  // namespace

PlanRequest request_for(const gpu::Runtime& runtime, const Graph& graph,
                        const EngineOptions& options) {
  const auto less = [](std::uint64_t size, std::uint64_t reserve) {
    return size - std::min(size / 2, reserve);
  };
  const DeviceInfo& device = runtime.device();
  const std::uint64_t free_bytes = runtime.free_memory_bytes();
  std::uint64_t room_bytes = free_bytes != 0
                                 ? less(free_bytes, reserve_bytes)
                                 : less(device.total_memory_bytes, reserve_of_total_bytes);
  // Such a device's memory is the host's, which other programs need too.
  if (device.is_integrated || !device.is_gpu) {
    room_bytes = std::min(room_bytes, os::describe_machine().free_memory_bytes / 2);
  }
  // A processor's driver claims megabytes of local memory, and runs a group's threads in turn.
  const std::uint64_t local_bytes =
      std::min<std::uint64_t>(runtime.abilities().local_memory_bytes, 256 * kib);
  const std::uint64_t most_threads = device.is_gpu ? device.max_group_size : 64;
  return {graph,
          shapes_for(graph, capped(local_bytes, options.max_local_bytes),
                     static_cast<std::uint32_t>(capped(most_threads, options.tuning.group_size))),
          device.compute_units, capped(room_bytes, options.max_dataset_bytes),
          capped(device.max_buffer_bytes, options.chunk_bytes)};
}

std::unique_ptr<Trimmer> make_gpu_trimmer(gpu::Runtime& runtime, const PlanRequest& request,
                                          Plan plan) {
  return std::make_unique<GpuTrimmer>(runtime, request, std::move(plan));
}

std::unique_ptr<Trimmer> open_gpu_trimmer(gpu::Runtime& runtime, const Graph& graph,
                                          const EngineOptions& options) {
  runtime.enter();
  for (PlanRequest request = request_for(runtime, graph, options);;) {
    const Plan plan = plan_trimming(request);
    try {
      return make_gpu_trimmer(runtime, request, plan);
    } catch (const OutOfMemory&) {
      request.room_bytes = plan.total_bytes() / 16 * 15;
    }
  }
}

}  // namespace dagmine::cuckoo
