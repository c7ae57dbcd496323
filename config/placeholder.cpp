#include "config/placeholder.h"

#include <algorithm>
#include <string>
#include <vector>

#include "kernels/algo/coins.h"
#include "kernels/algo/hash.h"
#include "pool/text.h"

namespace dagmine::config {
namespace {

constexpr auto npos = std::string_view::npos;

/// Whether `text` is made only of the words with which help pages stand in for a wallet.
bool is_filler(std::string_view text) {
  std::vector<std::string_view> words{"wallet", "address", "addr",   "your",  "my",     "the",
                                      "here",   "put",     "insert", "enter", "public", "user",
                                      "name",   "account", "0x",     "_",     "-",      " "};
  for (const Coin& coin : coins()) words.push_back(coin.ticker);
  words.insert(words.end(), {"eth", "coin"});
  return text.empty() || std::ranges::any_of(words, [text](std::string_view word) {
           return text.starts_with(word) && is_filler(text.substr(word.size()));
         });
}

/// In lower case, with a space around each word. "Your_ETC-wallet" and "YourEtcWallet" are alike.
std::string spaced_words(std::string_view text) {
  std::string words = " ";
  for (const char letter : text) {
    const bool ends_word = words.back() >= 'a' && words.back() <= 'z';
    if (ends_word && letter >= 'A' && letter <= 'Z') words += ' ';
    words += letter == '_' || letter == '-' ? ' ' : letter;
  }
  return pool::lower_case(words + ' ');
}

/// Such as PASTE_YOUR_RAVENCOIN_ADDRESS_HERE. A digit shows that someone chose the name.
bool is_instruction(std::string_view account) {
  const std::string_view text = without_hex_prefix(account);
  const std::string words = spaced_words(text);
  const std::size_t your = words.find(" your ");
  const auto follows = [&](const char* noun) { return words.find(noun, your) != npos; };
  return your != npos && text.find_first_of("0123456789") == npos &&
         (follows(" wallet ") || follows(" address ") || follows(" login ") ||
          follows(" account ") || follows(" username "));
}

}  // namespace

std::string_view account_of(std::string_view user) {
  return user.substr(0, user.find_first_of("./+"));
}

bool is_placeholder(std::string_view user) {
  std::string_view account = account_of(user);
  account.remove_prefix(account.rfind(':') + 1);  // Pools take a mode or a coin before a colon.
  const std::string lower = pool::lower_case(account);
  const auto has = [&](const char* word) { return lower.find(word) != npos; };
  const std::string_view digits = without_hex_prefix(lower);
  const bool is_template = user.find_first_of("$<[{%") == 0 || digits.find_first_of("$<[{%") == 0;
  const bool is_elided = lower.starts_with("0x") && digits.find_first_not_of("x\u2026") == npos;
  const bool is_label =
      lower.size() <= 40 && (has("wallet") || has("address") || has("your")) && is_filler(lower);
  return is_template || is_elided || is_label || is_instruction(account);
}

}  // namespace dagmine::config
