#include <iostream>

#include "miner/commands/commands.h"
#include "miner/commands/device_flags.h"

namespace dagmine {
namespace {

class CheckConfigCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.add("file", "FILE", "A JSON config", into(file_), Flags::Count::required);
  }

  int run() override {
    config::Config config = DeviceFlags().over(config::read_file(*file_));
    config::resolve_pools(config);
    std::cout << config::to_masked_json(config) << '\n';
    return 0;
  }

 private:
  std::optional<std::string> file_;
};

}  // namespace

std::unique_ptr<Command> make_check_config_command() {
  return std::make_unique<CheckConfigCommand>();
}

}  // namespace dagmine
