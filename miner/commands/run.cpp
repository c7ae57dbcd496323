#include <csignal>

#include "miner/commands/commands.h"
#include "miner/commands/device_flags.h"
#include "miner/daemon/daemon.h"
#include "miner/process/stop_signals.h"

namespace dagmine {
namespace {

Flags::Parse append_to(std::vector<std::string>& values) {
  return [&values](const std::string& value) { values.push_back(value); };
}

class RunCommand : public Command {
 public:
  void declare(Flags& flags) override {
    constexpr auto repeated = Flags::Count::repeated;
    config::Flags& text = device_flags_.text();
    flags.add("-c,--config", "FILE", "A JSON config; flags override it", into(file_));
    device_flags_.declare_algorithm(flags);
    flags.add("-o,-P,--url", "URL", "A pool; repeat it for backups, in order of preference",
              append_to(text.urls), repeated);
    flags.add("-u,--user", "NAME", "The wallet or account", append_to(text.users), repeated);
    flags.add("-p,--pass", "TEXT", "The pool's password (default: x)", append_to(text.passwords),
              repeated);
    flags.add("-w,--worker", "NAME", "This rig's name at the pool", append_to(text.workers),
              repeated);
    flags.add("--tls-fingerprint", "SHA256", "Trust only the pool's certificate with this hash",
              append_to(text.tls_fingerprints), repeated);
    flags.add("--tls-ca-file", "FILE", "Trust these authorities in place of the system's",
              append_to(text.tls_ca_files), repeated);
    flags.add("--proxy", "URL", "Reach every pool through socks5://[USER:PASSWORD@]HOST:PORT",
              into(text.proxy));
    flags.add_switch("--trace-protocol", "Log every line to and from a pool, passwords masked",
                     trace_protocol_);
    device_flags_.declare_for_daemon(flags);
    flags.add("--duration", "SECONDS", "Stop cleanly after this long",
              [this](const std::string& value) { options_.duration = parse_seconds(value); });
  }

  int run() override {
    exit_on_stop_signal(0);
    if (trace_protocol_) device_flags_.text().trace_protocol = "true";
    std::signal(SIGHUP, SIG_IGN);  // Until the daemon takes it.
    options_.reread = [this] {
      config::Config config =
          device_flags_.over(file_ ? config::read_file(*file_) : config::Config{});
      config::resolve_pools(config);
      return config;
    };
    options_.config = options_.reread();
    configure_log(options_.config.log);
    run_daemon(options_);
    return 0;
  }

 private:
  std::optional<std::string> file_;
  bool trace_protocol_ = false;
  DeviceFlags device_flags_;
  DaemonOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() {
  return std::make_unique<RunCommand>();
}

}  // namespace dagmine
