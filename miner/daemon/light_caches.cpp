#include "miner/daemon/light_caches.h"

#include <algorithm>

#include "miner/clock.h"
#include "miner/console/log.h"

namespace dagmine {

void LightCaches::want(const DatasetId& id) {
  wanted_ = id;
  if (LightCachePtr cache = find(id)) {
    add(id, std::move(cache));
  } else if (!busy_) {
    obtain_wanted();
  }
}

void LightCaches::add(const DatasetId& id, LightCachePtr cache) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.id == id; });
  entries_.push_back({id, std::move(cache)});
  if (entries_.size() > kept) entries_.pop_front();
}

LightCachePtr LightCaches::find(const DatasetId& id) const {
  const auto entry = std::ranges::find(entries_, id, &Entry::id);
  return entry != entries_.end() ? entry->cache : nullptr;
}

void LightCaches::obtain_wanted() {
  busy_ = true;
  builder_.run([this, id = wanted_, folder = folder_]() -> Background::Callback {
    const auto began = Clock::now();
    auto cache = std::make_shared<const LightCache>(LightCache::obtain(id.spec(), folder));
    log::info("light cache of {} ({}) ready in {:.3f} s", id.text(),
              format_size(cache->spec().cache_bytes()), to_seconds(Clock::now() - began));
    return [this, id, cache] {
      busy_ = false;
      if (id == wanted_) {
        add(id, cache);
        ready_();
      } else if (!find(wanted_)) {
        obtain_wanted();
      }
    };
  });
}

}  // namespace dagmine
