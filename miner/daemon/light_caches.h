#pragma once

#include <deque>
#include <optional>

#include "miner/daemon/background.h"
#include "miner/dataset_id.h"
#include "miner/light_cache.h"

namespace dagmine {

using LightCachePtr = std::shared_ptr<const LightCache>;

/// The light caches in use, obtained one at a time on a thread of their own.
class LightCaches {
 public:
  /// The job's, the one before it, and the next.
  static constexpr std::size_t kept = 3;

  /// `ready` is called on the event loop whenever one has come.
  LightCaches(const Background::Post& post, CacheFolder folder, std::function<void()> ready)
      : folder_(std::move(folder)), ready_(std::move(ready)), builder_(post) {}

  /// Replaces any earlier wish that is not yet under way.
  void want(const DatasetId& id);
  /// Obtains it when there is nothing else to do. A failure costs a warning.
  void want_next(const DatasetId& id);
  void add(const DatasetId& id, LightCachePtr cache);
  /// Null if it is not here.
  [[nodiscard]] LightCachePtr find(const DatasetId& id) const;

 private:
  struct Entry {
    DatasetId id;
    LightCachePtr cache;
  };

  void obtain_missing();
  void obtain(const DatasetId& id);

  CacheFolder folder_;
  std::function<void()> ready_;
  std::deque<Entry> entries_;  ///< The one wanted longest ago is first.
  std::optional<DatasetId> wanted_;
  std::optional<DatasetId> next_;
  std::optional<DatasetId> failed_;
  bool busy_ = false;
  Background builder_;
};

}  // namespace dagmine
