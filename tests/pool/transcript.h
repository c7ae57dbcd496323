// Drives a session with a clock of its own, and writes what comes out as one line for each action.
#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <string>
#include <vector>

#include "pool/session/session.h"
#include "tests/support/print.h"

namespace dagmine::pool {

using Lines = std::vector<std::string>;

/// Puts 64 digits for HEADER, MIX and SEED, which is epoch 1's. SEED0 is epoch 0's.
inline std::string filled(std::string text) {
  const std::pair<std::string, std::string> values[] = {
      {"HEADER", std::string(63, 'a') + "1"},
      {"MIX", "cd" + std::string(62, '0')},
      {"SEED0", std::string(64, '0')},
      {"SEED", "290decd9548b62a8d60345a988386fc84ba6bc95484008f6362f93160ef3e563"}};
  for (const auto& [name, value] : values) {
    for (auto at = text.find(name); at != std::string::npos; at = text.find(name)) {
      text.replace(at, name.size(), value);
    }
  }
  return text;
}

class Transcript {
 public:
  explicit Transcript(Dialect dialect) {
    setup.dialect = dialect;
    setup.agent = "miner/1.0";
    setup.connection = 7;
    setup.pool.url = parse_url("pool.example:4444");
    setup.pool.algorithm = &*std::ranges::find(algorithms(), row_of(dialect).job_form, job_form_of);
    setup.pool.user = "WALLET";
    setup.pool.worker = "rig1";
  }

  Lines start() {
    session = std::make_unique<Session>(setup);
    return describe(session->start(now));
  }

  Lines feed(std::string_view bytes) { return describe(session->receive(bytes, now)); }
  Lines receive(const std::string& line) { return feed(filled(line) + "\n"); }
  Lines close() { return describe(session->close("closed", now)); }

  Lines submit(std::uint64_t nonce = 0x0a3f00000012c4d0) {
    const Solution solution{.nonce = nonce, .proof = Hash256{{0xcd}}};
    return submit(job, solution);
  }
  Lines submit(const JobPtr& of, const Solution& solution) {
    return describe(session->submit({.job = of, .solution = solution}, now));
  }

  Lines report(std::uint64_t hashrate) { return describe(session->report(hashrate, now)); }

  Lines wait(Clock::duration time) {
    now += time;
    return now < session->deadline() ? Lines{} : describe(session->tick(now));
  }

  /// Logs in and takes a job. The first share's id is then 4 on stratum and 3 on eth-proxy.
  void start_mining() {
    start();
    if (setup.dialect == Dialect::eth_proxy) {
      receive(R"({"id":1,"result":true})");
      receive(R"({"id":2,"result":["0xHEADER","0xSEED","0xffff"]})");
    } else {
      receive(R"({"id":1,"result":[[],"0a3f"]})");
      receive(R"({"id":2,"result":true})");
      receive(R"({"id":3,"result":true})");
      receive(R"({"method":"mining.set_difficulty","params":[0.5]})");
      receive(R"({"method":"mining.notify","params":["7e21","SEED","HEADER",true]})");
    }
  }

  SessionSetup setup;
  std::unique_ptr<Session> session;
  Clock::time_point now;
  JobPtr job;  ///< The latest.
  Verdict verdict;
  Ended ended;

 private:
  Lines describe(const Actions& actions) {
    Lines lines;
    for (const Action& action : actions) {
      lines.push_back(std::visit([this](const auto& each) { return this->line_of(each); }, action));
    }
    return lines;
  }

  static std::string line_of(const Send& send) { return send.line.substr(0, send.line.find('\n')); }
  static std::string line_of(const LoggedIn& /*event*/) { return "logged in"; }
  static std::string line_of(const Paused& /*event*/) { return "paused"; }
  static std::string line_of(const Traced& traced) { return "trace " + traced.text; }
  static std::string line_of(const Warning& warning) { return "warning: " + warning.text; }
  static std::string line_of(const Notice& notice) { return "notice: " + notice.text; }
  std::string line_of(const Ended& next) {
    ended = next;
    return "ended: " + next.reason;
  }
  std::string line_of(const JobPtr& next) {
    job = next;
    return "job " + job->id;
  }
  std::string line_of(const Verdict& next) {
    verdict = next;
    return std::string(to_string(next.outcome)) + (next.reason.empty() ? "" : ": " + next.reason);
  }
};

/// One action, whose line holds `text`.
inline auto only(const std::string& text) {
  return testing::ElementsAre(testing::HasSubstr(text));
}

}  // namespace dagmine::pool
