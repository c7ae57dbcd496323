// Logins that were copied from a help page, and would mine for nobody.
#pragma once

#include <string_view>

namespace dagmine::config {

/// The part of a user that names the wallet or account: no mode, worker or difficulty.
std::string_view account_of(std::string_view user);

/// Such as WALLET, 0xYourAddress.rig1, solo:<wallet> or %WAL%. No address has these forms, and an
/// account may well be called "user" or "my-wallet-7".
bool is_placeholder(std::string_view user);

}  // namespace dagmine::config
