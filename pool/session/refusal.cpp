#include "pool/session/refusal.h"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <initializer_list>

#include "base/text.h"

namespace dagmine::pool {
namespace {

constexpr std::uint64_t stale_code = 21;
constexpr std::uint64_t unauthorized_code = 24;

/// An error is an object, an array or a string; btcpool puts the reason in `data` instead, and
/// Ravencoin in `result`.
std::string_view reason_in(const Json& reply) {
  const Json& error = member(reply, "error");
  const Json& data = member(reply, "data");
  for (const Json* place :
       {&member(error, "message"), &element(error, 1), &error, &member(data, "message"),
        &element(data, 1), &data, &member(reply, "result")}) {
    if (!text_of(*place).empty()) return text_of(*place);
  }
  return {};
}

/// Only the letters, so that "Job not found", "job_not_found" and "JobNotFound" are alike.
std::string letters_of(std::string_view text) {
  std::string letters = lower_case(text);
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  return letters;
}

bool has_any(std::string_view letters, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(
      words, [&](std::string_view word) { return letters.find(word) != std::string_view::npos; });
}

bool says_stale(std::string letters) {
  boost::erase_all(letters, "worker");
  // The last two are a node's words for a block that another has beaten.
  return letters == "expired" ||
         has_any(letters, {"stale", "oldshare", "novalidjob", "nojob", "nosuchjob", "unknownjob",
                           "invalidjob", "wrongjob", "oldjob", "unknownwork", "tooold", "toolate",
                           "outdated", "obsolete", "prevblk", "inconclusive"}) ||
         (has_any(letters, {"job", "work", "header", "share", "block"}) &&
          has_any(letters, {"notfound", "notexist", "expired", "notactive", "nolonger", "cancel"}));
}

bool says_unknown_method(std::string_view letters) {
  return has_any(letters, {"notsupported", "notimplemented", "unsupportedrequest"}) ||
         (has_any(letters, {"method", "command"}) &&
          has_any(letters, {"notfound", "notexist", "unknown", "illegal", "invalid", "unsupported",
                            "unrecogni"}));
}

}  // namespace

Refusal refusal_of(const Json& reply) {
  const Json& error = member(reply, "error");
  const Json& raw_code = error.is_array() ? element(error, 0) : member(error, "code");
  const auto code = number_of(raw_code);
  std::string text(reason_in(reply));
  if (text.empty()) text = code ? "error " + std::to_string(*code) : "no reason given";

  const std::string letters = letters_of(text);
  const bool names_login = has_any(
      letters, {"login", "wallet", "address", "user", "account", "worker", "password", "auth"});
  return {.text = text,
          .is_stale = code == stale_code || says_stale(letters),
          .is_unknown_method = raw_code == unknown_method_code || says_unknown_method(letters),
          .is_about_login = code == unauthorized_code || names_login};
}

Outcome outcome_of(const Json& reply) {
  if (is_success(reply)) return Outcome::accepted;
  return refusal_of(reply).is_stale ? Outcome::stale : Outcome::rejected;
}

}  // namespace dagmine::pool
