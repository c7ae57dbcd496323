#include "config/references.h"

#include <gmock/gmock.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <cstring>
#include <fstream>

#include "tests/support/temp_folder.h"

namespace dagmine::config {
namespace {

using testing::HasSubstr;
using testing::Not;

class References : public testing::Test {
 protected:
  void write(const char* name, const std::string& text) const {
    std::ofstream(folder.path() / name) << text;
  }

  [[nodiscard]] Config read(const std::string& text) const {
    write("rig.json", text);
    return read_file(folder.path() / "rig.json");
  }

  /// The password that `text` gives, or the error.
  [[nodiscard]] std::string password(const std::string& text) const {
    try {
      return read(R"({"pools": [{"url": "h:1", "password": ")" + text + "\"}]}").pools[0].password;
    } catch (const Error& error) {
      return error.what();
    }
  }

  test::TempFolder folder;
};

TEST_F(References, NameAVariableAFileBesideTheConfigOrTheHost) {
  setenv("DAGMINE_TEST_PORT", "4444", 1);
  setenv("DAGMINE_TEST_LIMIT", "80", 1);
  write("wallet", "0xabc\r\n");
  const Config config = read(R"({"devices": {"stop_temperature": "${env:DAGMINE_TEST_LIMIT}"},
    "pools": [{"url": "h:${env:DAGMINE_TEST_PORT}", "user": "${file:wallet}",
               "worker": "${HOSTNAME}-a"}]})");
  EXPECT_EQ(config.devices.temperature.stop, 80);
  EXPECT_EQ(config.pools[0].url.server.port, 4444);
  EXPECT_EQ(config.pools[0].user, "0xabc");
  utsname system{};
  uname(&system);
  EXPECT_EQ(config.pools[0].worker, std::strtok(system.nodename, ".") + std::string("-a"));
}

TEST_F(References, WhatTheyBringStaysText) {
  write("secret", R"(", "user": "${hostname})");
  EXPECT_EQ(password("${file:secret}"), R"(", "user": "${hostname})");
}

TEST_F(References, AnyTextCanBeWrittenWithoutThem) {
  EXPECT_EQ(password("a$b$$ {$${hostname}"), "a$b$$ {${hostname}");
  for (const char* text : {"${", "$${a}", "${${}$", "$$${hostname}"}) {
    EXPECT_EQ(password(without_references(text)), text);
  }
}

TEST_F(References, OneThatLeadsNowhereNamesTheKeyAndTheCause) {
  write("empty", "\n");
  write("lines", "hunter\n2");
  write("large", std::string(4097, 'a'));
  mkfifo((folder.path() / "pipe").c_str(), 0600);
  const std::pair<const char*, const char*> cases[] = {
      {"${env:DAGMINE_UNSET}", "${env:DAGMINE_UNSET}: the environment does not set it"},
      {"${file:none}", "${file:none}: cannot be read: No such file"},
      {"${file:.}", "${file:.}: cannot be read: Is a directory"},
      {"${file:pipe}", "${file:pipe}: not a plain file"},
      {"${file:empty}", "${file:empty}: it is empty"},
      {"${file:lines}", "${file:lines}: not one line"},
      {"${file:large}", "${file:large}: larger than 4 KiB"},
      {"${hunter2}", "a reference is ${env:NAME}"},
      {"a${hunter2", "a reference is ${env:NAME}"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT(password(text), AllOf(HasSubstr(std::string("pools[0].password: ") + cause),
                                      Not(HasSubstr("hunter"))));
  }
}

TEST_F(References, AreLimitedInNumber) {
  std::string many;
  for (int i = 0; i <= 1024; ++i) many += "${hostname}";
  EXPECT_THAT(password(many), HasSubstr("at most 1024 references"));
}

}  // namespace
}  // namespace dagmine::config
