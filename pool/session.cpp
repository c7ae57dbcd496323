#include "pool/session.h"

#include <utility>

#include "kernels/algo/units.h"
#include "pool/dialects/protocol.h"
#include "pool/session_core.h"

namespace dagmine::pool {
namespace {

/// A line that is too long is skipped, but past this it is taken to have no end.
constexpr std::size_t endless_line_bytes = mib;

std::unique_ptr<Protocol> protocol_for(SessionCore& core) {
  return core.setup().dialect == Dialect::eth_proxy ? make_eth_proxy(core)
                                                    : make_ethereum_stratum(core);
}

/// A redirect to another host would let anyone on the path take the rig for good.
void follow_redirect(SessionCore& core, const Json& params) {
  const HostPort& server = core.setup().pool.url.server;
  const std::string host = lower_case(text_of(element(params, 0)));
  const std::uint64_t port = number_of(element(params, 1)).value_or(server.port);
  if (!host.empty() && host != server.host) {
    core.warn("ignored a redirect to " + in_quotes(host) + ", which is not the configured host");
  } else if (port == 0 || port > 65535) {
    core.warn("ignored a redirect to a port that is out of range");
  } else {
    core.end("the pool asked for a new connection", static_cast<std::uint16_t>(port));
  }
}

/// The methods that belong to no dialect.
void handle_call(SessionCore& core, const Json& message) {
  const std::string_view method = text_of(member(message, "method"));
  const Json& id = member(message, "id");
  if (method == "client.reconnect") {
    follow_redirect(core, member(message, "params"));
  } else if (id.is_structured() || text_of(id).size() > 64) {
    return;  // Echoing it could make a line long enough to be banned for.
  } else if (method == "client.get_version") {
    core.send({{"id", id}, {"result", core.setup().agent}, {"error", nullptr}});
  } else if (!id.is_null() && id != 0) {
    const Json error{{"code", -32601}, {"message", "Method not found"}};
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
  if (core_->has_ended() || share.job->connection != core_->setup().connection) {
    return {verdict_on_orphan(std::move(share))};
  }
  core_->set_time(now);
  Json request = protocol_->request_for(share);
  core_->submit(std::move(request), std::move(share));
  return core_->take_actions();
}

Actions Session::tick(Clock::time_point now) {
  core_->set_time(now);
  core_->check_deadlines();
  return core_->take_actions();
}

Actions Session::close(const std::string& reason, Clock::time_point now) {
  core_->set_time(now);
  core_->end(reason + core_->hint_on_close());
  return core_->take_actions();
}

Clock::time_point Session::deadline() const {
  return core_->deadline();
}

std::size_t Session::pending_shares() const {
  return core_->pending_shares();
}

void Session::read(const Line& line) {
  if (line.too_long) return core_->warn("skipped a line longer than 64 KiB");
  const auto message = parse_message(line.text);
  if (!message) {
    return core_->warn("skipped a line that is not a JSON object nested at most 32 deep: " +
                       printable(core_->without_password(line.text), 80));
  }
  if (protocol_->handle(*message)) return;
  // The id says nothing about what a message is: notifications come with any.
  if (text_of(member(*message, "method")).empty()) {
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
