// dagmine with workers that fail on request. The real program has none of this.
//
// A mining worker on CUDA or OpenCL takes two signals: SIGUSR1 overwrites 1% of its dataset, and
// SIGUSR2 hands its next kernel a null pointer for the dataset. FAULTY_LOAD_HANGS=N stops any load
// for height N or above half way, and each batch takes a second while the file FAULTY_SLOW_FILE
// exists. FAKE_CARDS="64,2" lists the processor as two cards of that many MiB. With
// SIMULATED_COMPILER_LOG, they are those of simulated_card.h.
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <thread>

#include "base/os/worker_process.h"
#include "kernels/backends/cuda/runtime.h"
#include "kernels/backends/opencl/icd.h"
#include "kernels/backends/opencl/runtime.h"
#include "kernels/engine/room.h"
#include "kernels/gpu/engine.h"
#include "miner/cli/program.h"
#include "miner/devices/discovery.h"
#include "miner/worker/mining_loop.h"
#include "miner/worker/serve.h"
#include "tests/e2e/simulated_card.h"
#include "tests/kernels/gpu/runtimes.h"

namespace dagmine::test {
namespace {

std::atomic<int> signalled = 0;
std::atomic<std::uint64_t> first_segment_bytes = 0;

std::vector<DeviceInfo> fake_cards() {
  const char* const sizes = std::getenv("FAKE_CARDS");
  std::istringstream list(sizes != nullptr ? sizes : "");
  std::vector<DeviceInfo> cards;
  for (std::string size; std::getline(list, size, ',');) {
    const auto index = static_cast<std::uint32_t>(cards.size());
    cards.push_back({.index = index,
                     .is_gpu = true,
                     .name = "Fake card",
                     .pci_address = format_pci_address(0xfa4e, index + 1, 0, 0),
                     .total_memory_bytes = std::stoul(size) * mib});
  }
  return cards;
}

class FaultyStream final : public gpu::Stream {
 public:
  explicit FaultyStream(std::unique_ptr<gpu::Stream> real) : real_(std::move(real)) {}

  /// The dataset is the first argument of every search.
  void launch(const gpu::Kernel& kernel, std::uint64_t threads,
              std::span<const gpu::Argument> given) override {
    std::vector arguments(given.begin(), given.end());
    const int signal = signalled.exchange(0);
    if (signal == SIGUSR1) {
      auto* const dataset = const_cast<gpu::Buffer*>(std::get<const gpu::Buffer*>(arguments[0]));
      const std::uint64_t stride = first_segment_bytes / 100;
      const std::vector junk(stride / 100, std::byte{0x5a});
      for (std::uint64_t i = 0; i < 100; ++i) dataset->write(i * stride, junk);
    }
    if (signal == SIGUSR2) arguments[0] = std::uint64_t{0};
    real_->launch(kernel, threads, arguments);
  }
  [[nodiscard]] bool has_ended() const override { return real_->has_ended(); }
  void wait() override { real_->wait(); }

 private:
  std::unique_ptr<gpu::Stream> real_;
};

std::unique_ptr<gpu::Runtime> with_faulty_streams(std::unique_ptr<gpu::Runtime> real) {
  auto runtime = std::make_unique<TamperedRuntime>(std::move(real));
  runtime->after_opening = [](std::unique_ptr<gpu::Stream>& stream) {
    stream = std::make_unique<FaultyStream>(std::move(stream));
  };
  return runtime;
}

class FaultyEngine final : public Engine {
 public:
  FaultyEngine(std::unique_ptr<Engine> real, std::uint64_t memory_bytes)
      : real_(std::move(real)), memory_bytes_(memory_bytes) {}

  LoadReport load(const Algorithm& algorithm, const LightDataset& dataset, std::uint64_t height,
                  const Progress& progress) override {
    require_room(dataset.spec, memory_bytes_, memory_bytes_);
    const char* const hangs_from = std::getenv("FAULTY_LOAD_HANGS");
    if (hangs_from != nullptr && height >= std::stoull(hangs_from)) {
      progress("building", 0.5);
      for (;;) pause();
    }
    LoadReport report = real_->load(algorithm, dataset, height, progress);
    first_segment_bytes = report.segment_bytes.empty() ? 0 : report.segment_bytes.front();
    return report;
  }
  void submit(const Batch& batch) override { real_->submit(batch); }
  void cancel() override { real_->cancel(); }
  void abandon() override { real_->abandon(); }
  bool await(const std::stop_token& stop) override { return real_->await(stop); }
  void allow_partial(bool is_allowed) override { real_->allow_partial(is_allowed); }
  bool build_beside_search(const Algorithm& algorithm, const std::stop_token& hurried) override {
    return real_->build_beside_search(algorithm, hurried);
  }
  BatchResult collect() override {
    const char* const slow = std::getenv("FAULTY_SLOW_FILE");
    if (slow != nullptr && std::filesystem::exists(slow))
      std::this_thread::sleep_for(std::chrono::seconds(1));
    return real_->collect();
  }
  Row read_item(std::uint32_t index) override { return real_->read_item(index); }
  double measure_ceiling(Seconds duration) override { return real_->measure_ceiling(duration); }

 private:
  std::unique_ptr<Engine> real_;
  std::uint64_t memory_bytes_;
};

std::unique_ptr<Engine> open_faulty(const OpenDevice& request, const EngineHost& host) {
  const std::uint32_t index = request.index_in_driver;
  if (request.driver.backend == Backend::cpu) {
    const std::vector<DeviceInfo> cards = fake_cards();
    if (const char* const log = std::getenv("SIMULATED_COMPILER_LOG")) {
      return open_simulated_card(cards.at(index), log, host);
    }
    return std::make_unique<FaultyEngine>(
        open_engine(request.driver, 0, request.options, host),
        cards.empty() ? UINT64_MAX : cards.at(index).total_memory_bytes);
  }
  opencl::use_only(request.driver.icd_file);
  auto runtime = with_faulty_streams(request.driver.backend == Backend::cuda
                                         ? cuda::open_runtime(index, host.cache)
                                         : opencl::open_runtime(index, host.cache));
  auto engine = gpu::make_engine(std::move(runtime), request.options, host);
  // After the driver, whose compiler may take these signals for itself.
  for (const int signal : {SIGUSR1, SIGUSR2}) std::signal(signal, [](int got) { signalled = got; });
  std::signal(SIGSEGV, SIG_DFL);  // The one that we cause is no finding for a sanitizer.
  return std::make_unique<FaultyEngine>(std::move(engine), UINT64_MAX);
}

void serve(const std::string& role) try {
  const Channel parent = attach_to_parent();
  const Message first = parent.receive();
  if (role == list_role) return parent.send(DeviceList{fake_cards()});
  const auto request = expect<OpenDevice>(first);
  run_mining_loop(parent, [&] { return open_faulty(request, engine_host(parent, request)); });
} catch (const std::exception&) {
  std::_Exit(1);  // The loop has told the parent why.
}

}  // namespace
}  // namespace dagmine::test

int main(int argc, char** argv) {
  using namespace dagmine;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::string role = argc == 3 && arguments[0] == worker_command ? arguments[1] : "";
  if (role != mining_role && (role != list_role || test::fake_cards().empty())) {
    run_program(arguments);
  }
  test::serve(role);
}
