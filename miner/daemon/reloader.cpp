#include "miner/daemon/reloader.h"

#include <future>

#include "miner/console/log.h"
#include "miner/devices/discovery.h"

namespace dagmine {

std::optional<std::string> Reloader::reload() {
  if (is_stopped_) return "the daemon is stopping";
  if (is_listing_) {
    is_wanted_ = true;
    return std::nullopt;
  }
  notifier_.reloading();
  try {
    const config::Config config = host_.reread();
    if (choice_in(config) == choice_in(in_use_)) {
      apply(config, std::nullopt);
    } else {
      list_and_apply(config);
    }
    return std::nullopt;
  } catch (const std::runtime_error& error) {
    refuse(error.what());
    return error_;
  }
}

void Reloader::list_and_apply(const config::Config& config) {
  is_listing_ = true;
  finder_.run([this, config] {
    std::packaged_task<Devices(const DeviceChoice&)> listing(find_devices);
    listing(choice_in(config));
    return [this, config, devices = listing.get_future().share()] {
      if (is_stopped_) return;
      try {
        apply(config, devices.get());
      } catch (const std::runtime_error& error) {
        refuse(error.what());
      }
      end_listing();
    };
  });
}

void Reloader::end_listing() {
  is_listing_ = false;
  if (std::exchange(is_wanted_, false)) reload();
}

void Reloader::apply(const config::Config& config, const std::optional<Devices>& devices) {
  host_.apply(config, devices);
  ++reloads_;
  error_.clear();
  log::notice("the config is reloaded");
  notifier_.ready();
}

void Reloader::refuse(const std::string& reason) {
  error_ = reason;
  log::error("the new config is refused, and the old one stays: {}", reason);
  notifier_.ready();
}

void Reloader::describe(Snapshot& snapshot) const {
  snapshot.reloads = reloads_;
  snapshot.reload_error = error_;
}

}  // namespace dagmine
