// One point of the benchmark: build the dataset, time the mining kernel on it, check its answers.
#pragma once

#include <functional>

#include "kernels/engine.h"
#include "miner/bench/results.h"
#include "miner/stats/sensors.h"

namespace dagmine::bench {

inline constexpr std::string_view measuring_stage = "measuring";

/// What a measurement reads, apart from the engine.
struct Instruments {
  std::function<Seconds()> now;
  std::function<SensorReading()> sense = [] { return SensorReading{}; };
};

/// The dataset for a size that belongs to no epoch. Every size shares one light cache, so small
/// that it stays in the device's cache and the build is quick.
DatasetSpec dataset_sized(const Algorithm& algorithm, std::uint64_t dag_bytes);

/// Samples for `duration`, or until the rate is steady if that is 0. `progress` hears the engine's
/// stages and then `measuring_stage`. Passes on what the engine throws, and throws SelfTestFailed
/// if the timed kernel's results are wrong.
Point measure(Engine& engine, const Algorithm& algorithm, const LightDataset& dataset,
              Seconds duration, const Instruments& instruments, const Progress& progress);

}  // namespace dagmine::bench
