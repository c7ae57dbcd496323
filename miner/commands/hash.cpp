#include <iostream>
#include <limits>

#include "kernels/algo/ethash.h"
#include "miner/commands/commands.h"
#include "miner/commands/device_flags.h"
#include "miner/devices/discovery.h"
#include "miner/worker/remote_engine.h"

namespace dagmine {
namespace {

class HashCommand : public Command {
 public:
  void declare(Flags& flags) override {
    constexpr auto required = Flags::Count::required;
    flags.add(
        "-a,--algo", "NAME", algorithm_names(),
        [this](const std::string& name) { algorithm_ = &algorithm_named(name); }, required);
    flags.add(
        "--height", "N", "The block's height, which sets the epoch",
        [this](const std::string& text) {
          height_ = parse_integer(text, 0, std::numeric_limits<std::uint64_t>::max());
        },
        required);
    flags.add(
        "--header", "HEX", "The header hash: 64 digits",
        [this](const std::string& text) {
          const auto header = parse_hash(text);
          if (!header) throw UsageError("a header hash is exactly 64 hex digits");
          header_ = *header;
        },
        required);
    flags.add(
        "--nonce", "HEX", "Up to 16 digits",
        [this](const std::string& text) {
          const auto nonce = parse_hex_number(text);
          if (!nonce) throw UsageError("a nonce is 1 to 16 hex digits");
          nonce_ = *nonce;
        },
        required);
    device_flags_.declare(flags);
  }

  int run() override {
    const auto epoch = epoch_at_height(*algorithm_, height_);
    if (!epoch) {
      throw UsageError("--height: " + std::to_string(height_) + " is past the last epoch, " +
                       std::to_string(max_epoch));
    }
    const DatasetSpec spec = dataset_of(*algorithm_, *epoch);
    const DeviceSettings settings = device_flags_.settings();
    const bool on_device = device_flags_.text().backend || !settings.choice.select.empty();
    const HashResult result = on_device ? from_kernel(spec, settings) : from_cache(spec, settings);
    std::cout << R"({"mix_hash": ")" << to_hex(result.mix_hash) << R"(", "final_hash": ")"
              << to_hex(result.final_hash) << "\"}\n";
    return 0;
  }

 private:
  [[nodiscard]] HashResult from_cache(const DatasetSpec& spec,
                                      const DeviceSettings& settings) const {
    const auto cache = LightCache::obtain(spec, open_cache_folder(settings.cache_dir));
    return ethash(cache.dataset(), header_, nonce_);
  }

  [[nodiscard]] HashResult from_kernel(const DatasetSpec& spec,
                                       const DeviceSettings& settings) const {
    const Device device = find_devices(settings.choice).front();
    RemoteEngine engine(device, settings.engine, settings.cache_dir);
    const auto cache = LightCache::obtain(spec, open_cache_folder(settings.cache_dir));
    try {
      engine.load(*algorithm_, cache);
      const BatchResult found = engine.search({{header_, Target::easiest()}, {nonce_, 1}});
      if (found.solutions.size() != 1) throw DeviceError("the kernel gave no hash");
      return found.solutions.front().result;
    } catch (const std::runtime_error& error) {
      throw std::runtime_error(device.info.id() + ": " + error.what());
    }
  }

  const Algorithm* algorithm_ = nullptr;
  std::uint64_t height_ = 0;
  Hash256 header_;
  std::uint64_t nonce_ = 0;
  DeviceFlags device_flags_;
};

}  // namespace

std::unique_ptr<Command> make_hash_command() {
  return std::make_unique<HashCommand>();
}

}  // namespace dagmine
