// What workers of any role and their parents say to each other.
#pragma once

#include <string>

#include "kernels/devices.h"
#include "miner/process/message.h"

namespace dagmine {

/// Longer text, such as a compiler's log, is cut to fit a message.
inline constexpr std::size_t max_text_bytes = 16 * 1024;

/// To a worker, first of all.
struct OpenDevice {
  Driver driver;
  std::uint32_t index_in_driver = 0;
  EngineOptions options;
  std::string cache_dir;

  bool operator==(const OpenDevice&) const = default;
};

/// To a worker, with the light cache's file. The answer is a `LoadReport` or a `Refusal`.
struct LoadDataset {
  std::string algorithm;
  DatasetSpec spec;
  std::uint64_t height = 0;  ///< The one that will be mined first.

  [[nodiscard]] bool is_same_dataset(const LoadDataset& other) const {
    return algorithm == other.algorithm && spec == other.spec;
  }
};

/// From a worker, for the log.
struct Warning {
  std::string text;
};

struct LoadProgress {
  std::string stage;
  double fraction = 0;
};

/// From a worker: the dataset does not fit. It can load another.
struct Refusal {
  std::string reason;
};

/// From a worker, as it ends.
struct Failure {
  std::string reason;
};

/// Throws if the message holds another type.
template <typename T>
T expect(const Message& message) {
  if (auto value = message.as<T>()) return std::move(*value);
  throw ChannelError("a message came out of turn");
}

}  // namespace dagmine
