#include "pool/session/session.h"

#include <utility>

#include "base/units.h"
#include "pool/dialects/fields.h"
#include "pool/dialects/protocol.h"
#include "pool/session/session_core.h"

namespace dagmine::pool {
namespace {

/// A line that is too long is skipped, but past this it is taken to have no end.
constexpr std::size_t endless_line_bytes = mib;

std::unique_ptr<Protocol> protocol_for(SessionCore& core) {
  switch (core.setup().dialect) {
    case Dialect::eth_proxy:
    case Dialect::zano:
      return make_eth_proxy(core);
    case Dialect::ethereum_stratum_2:
      return make_ethereum_stratum_2(core);
    case Dialect::iron_fish:
      return make_iron_fish(core);
    case Dialect::conflux:
      return make_conflux(core);
    case Dialect::tari:
      return make_tari(core);
    case Dialect::grin:
      return make_grin(core);
    case Dialect::get_work:
    case Dialect::get_block_template:
    case Dialect::ergo_node:
      return make_node(core);
    case Dialect::ethereum_stratum:
    case Dialect::classic_stratum:
    case Dialect::kawpow:
    case Dialect::ergo:
    case Dialect::karlsen:
      return make_stratum(core);
  }
  refuse_dialect(core.setup().dialect, "protocol");
}

/// The methods that belong to no dialect.
void handle_call(SessionCore& core, const Json& message) {
  const std::string_view method = text_of(member(message, "method"));
  const Json& id = member(message, "id");
  const Json& params = member(message, "params");
  if (method == "client.show_message") {
    core.show(text_of(params.is_array() ? element(params, 0) : params));
  } else if (method == "client.reconnect") {
    core.redirect(text_of(element(params, 0)), number_of(element(params, 1)));
  } else if (id.is_structured() || text_of(id).size() > 64) {
    return;  // Echoing it could make a line long enough to be banned for.
  } else if (method == "client.get_version") {
    core.send({{"id", id}, {"result", core.setup().agent}, {"error", nullptr}});
  } else if (!id.is_null() && id != 0) {
    const Json error{{"code", unknown_method_code}, {"message", "Method not found"}};
    core.send({{"id", id}, {"result", nullptr}, {"error", error}});
  }
}

}  // namespace

Session::Session(SessionSetup setup)
    : lines_(max_line_bytes),
      core_(std::make_unique<SessionCore>(std::move(setup))),
      protocol_(protocol_for(*core_)) {}

Session::~Session() = default;

Actions Session::start(Clock::time_point now) {
  core_->set_time(now);
  protocol_->log_in();
  return core_->take_actions();
}

Actions Session::receive(std::string_view bytes, Clock::time_point now) {
  core_->set_time(now);
  for (const Line& line : lines_.feed(bytes)) {
    if (!core_->has_ended()) read(line);
  }
  if (lines_.unfinished_bytes() > endless_line_bytes) {
    core_->end("the pool sent over 1 MiB with no line end");
  }
  return core_->take_actions();
}

Actions Session::submit(Share share, Clock::time_point now) {
  if (!serves(*share.job)) return {verdict_on_orphan(std::move(share))};
  core_->set_time(now);
  Json request = protocol_->request_for(share);
  core_->submit(std::move(request), std::move(share));
  return core_->take_actions();
}

Actions Session::report(std::uint64_t hashrate, Clock::time_point now) {
  core_->set_time(now);
  if (core_->is_logged_in() && !core_->has_ended()) {
    Json request = protocol_->report_of(hashrate);
    if (!request.is_null()) core_->send_request(std::move(request));
  }
  return core_->take_actions();
}

Actions Session::tick(Clock::time_point now) {
  core_->set_time(now);
  core_->check_deadlines();
  return core_->take_actions();
}

Actions Session::close(const std::string& reason, Clock::time_point now) {
  core_->set_time(now);
  core_->handle_close(reason);
  return core_->take_actions();
}

bool Session::serves(const Job& job) const {
  const SessionSetup& setup = core_->setup();
  return !core_->has_ended() && (job.connection == setup.connection ||
                                 (is_solo(setup.dialect) && job.pool == setup.pool_index));
}

Clock::time_point Session::deadline() const {
  return core_->deadline();
}

std::size_t Session::pending_shares() const {
  return core_->pending_shares();
}

Recognition Session::recognition() const {
  return core_->recognition();
}

void Session::read(const Line& line) {
  if (line.too_long) return core_->warn("skipped a line longer than 64 KiB");
  core_->trace("< ", line.text);
  const auto message = parse_message(line.text);
  if (!message) {
    return core_->warn("skipped a line that is not a JSON object nested at most 32 deep: " +
                       core_->shown(line.text, 80));
  }
  if (!core_->is_logged_in() && notice_iron_fish(*core_, *message)) return;
  if (protocol_->handle(*message)) return;
  // The id says nothing about what a message is: notifications come with any.
  const std::string_view method = text_of(member(*message, "method"));
  if (method == "mining.notify") {
    core_->skip_foreign_job("stratum");
  } else if (!is_solo(core_->dialect()) && is_eth_work(member(*message, "result"))) {
    core_->skip_foreign_job(to_string(Dialect::eth_proxy));
  } else if (method.empty()) {
    core_->handle_reply(*message);
  } else {
    handle_call(*core_, *message);
  }
}

Verdict verdict_on_orphan(Share share) {
  return {.share = std::move(share),
          .outcome = Outcome::stale,
          .reason = "not sent: the connection that gave its job has ended"};
}

}  // namespace dagmine::pool
