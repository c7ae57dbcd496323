#include "miner/daemon/rig.h"

#include "miner/console/log.h"

namespace dagmine {
namespace {

using namespace std::chrono_literals;

std::uint64_t random_seed() {
  std::random_device source;
  return std::uint64_t{source()} << 32 | source();
}

}  // namespace

Rig::Rig(const std::vector<Device>& devices, Launcher& launcher, const LightCaches& caches,
         const Background::Post& post, Submit submit)
    : caches_(caches),
      submit_(std::move(submit)),
      farm_(devices.size(), random_seed()),
      verifier_(post,
                [this](const pool::Share& share, bool correct) { verified(share, correct); }) {
  for (const Device& device : devices) {
    log::info("{}: {}, {}", device.info.id(), device.info.name,
              format_size(device.info.total_memory_bytes));
    const std::size_t number = supervisors_.size();
    const auto readable = [this, number] { supervisors_[number].read(Clock::now()); };
    supervisors_.emplace_back(
        device.info, number, farm_, display_,
        Supervisor::Host{.start_worker = [&launcher, device,
                                          readable] { return launcher.launch(device, readable); },
                         .light_cache = [this](const DatasetId& id) { return caches_.find(id); },
                         .verify = [this](const pool::Share& share) { verify(share); }});
  }
  tick();
}

void Rig::set_job(pool::JobPtr job) {
  farm_.set_job(std::move(job));
  for (Supervisor& supervisor : supervisors_) supervisor.follow_farm();
}

void Rig::light_cache_ready() {
  for (Supervisor& supervisor : supervisors_) supervisor.follow_farm();
}

void Rig::verify(const pool::Share& share) {
  if (LightCachePtr cache = caches_.find(DatasetId::of(*share.job))) {
    verifier_.verify(share, std::move(cache));
  } else {
    farm_.discard(share);
  }
}

void Rig::verified(const pool::Share& share, bool correct) {
  farm_.verified(share, correct);
  if (correct) {
    submit_(share);
  } else {
    log::warning("{}: invalid share, not sent: its hash of nonce {} is wrong",
                 supervisors_[share.device].id(), nonce_to_hex(share.solution.nonce));
  }
}

void Rig::settle(const pool::Verdict& verdict) {
  farm_.settle(verdict);
  const std::string& device = supervisors_[verdict.share.device].id();
  if (verdict.outcome == pool::Outcome::accepted) {
    log::info("{}: share accepted in {:.0f} ms", device,
              1000 * to_seconds(verdict.round_trip.value_or(0s)));
  } else {
    log::warning("{}: share {}: {}", device, to_string(verdict.outcome), verdict.reason);
  }
}

void Rig::tick() {
  const Clock::time_point now = Clock::now();
  for (Supervisor& supervisor : supervisors_) supervisor.tick(now);
  if (now >= next_drop_warning_) warn_of_drops(now);
}

void Rig::warn_of_drops(Clock::time_point now) {
  std::uint64_t dropped = 0;
  for (std::size_t i = 0; i < supervisors_.size(); ++i) dropped += farm_.counts(i).dropped;
  if (dropped == drops_logged_) return;
  log::warning(
      "dropped {} solutions that came too fast to verify or send; ask the pool for a higher "
      "difficulty",
      dropped - drops_logged_);
  drops_logged_ = dropped;
  next_drop_warning_ = now + 10s;
}

void Rig::stop() {
  for (Supervisor& supervisor : supervisors_) supervisor.stop(Clock::now());
}

void Rig::close() {
  farm_.close();
  const Clock::time_point deadline = Clock::now() + 500ms;
  for (Supervisor& supervisor : supervisors_) {
    supervisor.wait_for_worker(
        std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()));
  }
}

}  // namespace dagmine
