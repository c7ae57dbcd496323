#pragma once

#include <string>

namespace dagmine::test {

/// A fresh certificate with its key.
struct Certificate {
  struct Terms {
    std::string names = "DNS:localhost,IP:127.0.0.1";
    int days_left = 1;                    ///< Negative for one that has expired.
    const Certificate* issuer = nullptr;  ///< Null for one that is self-signed.
  };

  static Certificate authority();
  static Certificate with(const Terms& terms);

  std::string pem;
  std::string key_pem;
  std::string fingerprint;  ///< The SHA-256 of its DER form, in hex.
};

}  // namespace dagmine::test
