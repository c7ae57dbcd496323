#include "miner/daemon/light_caches.h"

#include <algorithm>

#include "miner/clock.h"
#include "miner/console/log.h"

namespace dagmine {

void LightCaches::want(const DatasetId& id) {
  wanted_ = id;
  next_.reset();
  if (LightCachePtr cache = find(id)) add(id, std::move(cache));
  obtain_missing();
}

void LightCaches::want_next(const DatasetId& id) {
  next_ = id;
  obtain_missing();
}

void LightCaches::add(const DatasetId& id, LightCachePtr cache) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; });
  entries_.push_back({id, std::move(cache)});
  if (entries_.size() > kept) {
    entries_.erase(entries_.begin() + (entries_.front().id == wanted_ ? 1 : 0));
  }
}

LightCachePtr LightCaches::find(const DatasetId& id) const {
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  return entry != entries_.end() ? entry->cache : nullptr;
}

void LightCaches::obtain_missing() {
  if (busy_) return;
  if (wanted_ && !find(*wanted_)) return obtain(*wanted_);
  if (next_ && next_ != failed_ && !find(*next_)) obtain(*next_);
}

void LightCaches::obtain(const DatasetId& id) {
  busy_ = true;
  builder_.run([this, id, is_needed = id == wanted_, folder = folder_]() -> Background::Callback {
    const auto began = Clock::now();
    LightCachePtr cache;
    try {
      cache = std::make_shared<const LightCache>(LightCache::obtain(id.spec(), folder));
      log::info("light cache of {} ({}) ready in {:.3f} s", id.text(),
                format_size(cache->spec().cache_bytes()), to_seconds(Clock::now() - began));
    } catch (const std::exception& error) {
      if (is_needed) throw;
      log::warning("cannot prepare the light cache of {}: {}", id.text(), error.what());
    }
    return [this, id, cache] {
      busy_ = false;
      if (cache) {
        add(id, cache);
        ready_();
      } else {
        failed_ = id;
      }
      obtain_missing();
    };
  });
}

}  // namespace dagmine
