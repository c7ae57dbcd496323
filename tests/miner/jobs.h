#pragma once

#include <memory>

#include "pool/job.h"

namespace dagmine::test {

/// A job of ethash-tiny that every hash wins. Its header starts with `header`.
inline pool::Job tiny_job(std::uint8_t header, pool::NoncePrefix prefix = {0xab, 2},
                          std::uint32_t epoch = 0) {
  return {.id = "job",
          .algorithm = find_algorithm("ethash-tiny"),
          .work = {Hash256{{header}}, Target::easiest()},
          .epoch = {epoch, epoch},
          .prefix = prefix};
}

inline pool::JobPtr shared(const pool::Job& job) {
  return std::make_shared<const pool::Job>(job);
}

}  // namespace dagmine::test
