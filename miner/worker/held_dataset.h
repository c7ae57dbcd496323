#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "kernels/engine/engine.h"
#include "miner/worker/light_cache.h"
#include "miner/worker/messages.h"

namespace dagmine {

/// Opens one more engine on the worker's device, for the calling thread and the main one.
using OpenEngine = std::function<std::unique_ptr<Engine>()>;

/// An engine and what it has loaded. The light cache stays, to check samples against.
struct HeldDataset {
  std::unique_ptr<Engine> engine;
  std::string algorithm;
  std::optional<LightCache> cache;  ///< Empty if nothing is loaded.
  LoadReport report;

  /// Throws DoesNotFit also if there is no room for the engine itself, or only for a part. It opens
  /// no engine if it is given one to reuse.
  static HeldDataset beside_another(const OpenEngine& open, std::optional<HeldDataset> reused,
                                    const LoadDataset& request, LightCache light,
                                    const Progress& progress,
                                    const std::function<void(Engine&)>& before_load = {}) {
    try {
      HeldDataset held = reused ? std::move(*reused) : HeldDataset{open()};
      if (before_load) before_load(*held.engine);
      held.engine->allow_partial(false);
      held.load(request, std::move(light), progress);
      held.engine->allow_partial(true);
      return held;
    } catch (const OutOfMemory& error) {
      throw DoesNotFit(error.what());
    }
  }

  void load(const LoadDataset& request, LightCache light, const Progress& progress) {
    cache.reset();
    algorithm = request.algorithm;
    report = engine->load(algorithm_named(algorithm), light.dataset(), request.height, progress);
    cache = std::move(light);
  }

  [[nodiscard]] bool is(const LoadDataset& request) const {
    return cache && request.is_same_dataset({algorithm, cache->spec()});
  }
  [[nodiscard]] bool is_table_like(const LoadDataset& request) const {
    return cache && cache->spec().is_table_like(request.spec);
  }
};

}  // namespace dagmine
