#include "miner/worker/mining_loop.h"

#include <algorithm>
#include <deque>
#include <map>

#include "miner/worker/mining_messages.h"
#include "miner/worker/serve.h"

namespace dagmine {
namespace {

constexpr std::chrono::milliseconds report_interval{250};
constexpr std::chrono::seconds heartbeat_interval{1};

struct Abandoned : std::exception {};

/// One thread does it all, so every message is also proof that the device is not hung. Looking at
/// the channel once for each batch is as prompt as a second thread could be.
class MiningLoop {
 public:
  MiningLoop(const Channel& supervisor, Engine& engine)
      : supervisor_(supervisor), engine_(engine) {}

  [[noreturn]] void run() {
    supervisor_.send(Heartbeat{});
    for (;;) {
      if (in_flight_.empty()) {
        wait_for_orders();
        take_orders();
      } else {
        finish_batch();
      }
      if (load_ && in_flight_.empty()) load(*std::exchange(load_, std::nullopt));
    }
  }

 private:
  void wait_for_orders() {
    if (auto message = supervisor_.receive(heartbeat_interval)) {
      obey(std::move(*message));
    } else {
      supervisor_.send(Heartbeat{});
    }
  }

  /// Reads all that has come, and fills the device's queue from the newest job.
  void take_orders() {
    while (!load_) {
      auto message = supervisor_.try_receive();
      if (!message) break;
      obey(std::move(*message));
    }
    while (search_.nonces.count > 0 && in_flight_.size() < Engine::max_in_flight) submit();
  }

  void obey(Message message) {
    if (const auto search = message.as<Search>()) {
      start(*search);
    } else if (message.as<Idle>()) {
      search_ = {};
    } else if (!message.as<AbandonLoad>()) {  // It may come just after its load has ended.
      search_ = {};
      load_ = std::move(message);
    }
  }

  void start(const Search& search) {
    search_ = search;
    NonceRange& nonces = search_.nonces;
    const auto known = next_nonce_.find(search.space);
    if (known != next_nonce_.end() && known->second - nonces.first <= nonces.count) {
      nonces = {known->second, nonces.count - (known->second - nonces.first)};
    }
  }

  void submit() {
    NonceRange& left = search_.nonces;
    const NonceRange nonces{left.first, std::min(left.count, batch_size_)};
    engine_.submit({search_.work, nonces});
    // Only now, so that a wait for a period's program counts as latency and not as hashing.
    if (in_flight_.empty()) batch_began_ = Clock::now();
    in_flight_.push_back(search_.job);
    left = {left.first + nonces.count, left.count - nonces.count};
    next_nonce_[search_.space] = left.first;
    if (next_nonce_.size() > remembered_spaces) next_nonce_.erase(next_nonce_.begin());
  }

  void finish_batch() {
    BatchResult result = engine_.collect();
    const Clock::time_point now = Clock::now();
    const Clock::time_point began = std::exchange(batch_began_, now);
    const std::uint64_t job = in_flight_.front();
    in_flight_.pop_front();
    take_orders();  // Before any bookkeeping, so that the device is never left waiting.

    const bool first_of_job = job != report_.job;
    if (report_.nonces.count == 0) report_ = {job, {result.batch.nonces.first, 0}, began};
    report_.nonces.count += result.batch.nonces.count;
    report_.until = now;
    report_.solutions = std::move(result.solutions);
    report_.overflow = result.overflow;

    const bool last_of_job = in_flight_.empty() || in_flight_.front() != job;
    if (first_of_job || last_of_job || !report_.solutions.empty() ||
        now - report_.from >= report_interval) {
      supervisor_.send(report_);
      report_.nonces = {};
    }
  }

  void load(Message request) {
    const Progress forward = progress_to(supervisor_);
    const Progress progress = [&](std::string_view stage, double fraction) {
      // The supervisor sends nothing else until it has an answer.
      if (const auto message = supervisor_.try_receive()) {
        expect<AbandonLoad>(*message);
        throw Abandoned();
      }
      forward(stage, fraction);
    };
    try {
      const LoadReport report = load_requested_dataset(engine_, std::move(request), progress);
      batch_size_ = report.tuning.batch_size;
      supervisor_.send(report);
    } catch (const DoesNotFit& error) {
      supervisor_.send(Refusal{error.what()});
    } catch (const Abandoned&) {
      supervisor_.send(LoadAbandoned{});
    }
  }

  const Channel& supervisor_;
  Engine& engine_;
  std::optional<Message> load_;  ///< Waits for the batches in flight to end.
  std::uint64_t batch_size_ = 1;
  Search search_;                                      ///< Its nonces are those not yet submitted.
  std::map<std::uint64_t, std::uint64_t> next_nonce_;  ///< By space.
  std::deque<std::uint64_t> in_flight_;                ///< The job of each batch.
  Clock::time_point batch_began_;                      ///< Of the oldest batch in flight.
  Searched report_;                                    ///< What is not yet reported.
};

}  // namespace

void run_mining_loop(const Channel& supervisor, Engine& engine) {
  MiningLoop(supervisor, engine).run();
}

void serve_mining(const Channel& supervisor) {
  run_mining_loop(supervisor, *open_requested_engine(supervisor));
}

}  // namespace dagmine
