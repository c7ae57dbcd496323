#pragma once

#include <cstddef>
#include <span>

#include "kernels/algo/hash.h"

namespace dagmine::cpu {

/// Rows in 2 MiB pages where the system gives them. With 4 KiB pages nearly every random read of
/// a dataset misses the TLB.
class HugeRows {
 public:
  /// Throws DoesNotFit if the system refuses the memory.
  explicit HugeRows(std::size_t count);
  HugeRows(const HugeRows&) = delete;
  HugeRows& operator=(const HugeRows&) = delete;
  ~HugeRows();

  [[nodiscard]] std::span<Row> rows() const { return rows_; }
  /// Which kind of page it got, in words.
  [[nodiscard]] std::string_view pages() const { return pages_; }

 private:
  std::size_t mapped_bytes_;
  void* mapping_;
  std::span<Row> rows_;
  std::string_view pages_;
};

}  // namespace dagmine::cpu
