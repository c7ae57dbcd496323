#include "kernels/cpu/huge_pages.h"

#include <sys/mman.h>

#include <fstream>
#include <memory>

#include "kernels/algo/units.h"
#include "kernels/engine.h"

namespace dagmine::cpu {
namespace {

void* map(std::size_t size_bytes, int flags) {
  return mmap(nullptr, size_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1,
              0);
}

bool transparent_huge_pages_are_off() {
  std::string setting;
  std::getline(std::ifstream("/sys/kernel/mm/transparent_hugepage/enabled"), setting);
  return setting.find("[never]") != std::string::npos;
}

}  // namespace

HugeRows::HugeRows(std::size_t count)
    // Whole huge pages, and one more that leaves room to align the start.
    : mapped_bytes_((count * sizeof(Row) / huge_page_bytes + 2) * huge_page_bytes),
      mapping_(map(mapped_bytes_, MAP_HUGETLB | (21 << MAP_HUGE_SHIFT))),
      pages_("reserved huge pages") {
  if (mapping_ == MAP_FAILED) {
    mapping_ = map(mapped_bytes_, 0);
    if (mapping_ == MAP_FAILED) {
      throw DoesNotFit("the system refused " + format_size(mapped_bytes_) +
                       " of memory; check this process's memory limits");
    }
    const bool granted =
        madvise(mapping_, mapped_bytes_, MADV_HUGEPAGE) == 0 && !transparent_huge_pages_are_off();
    pages_ = granted ? "transparent huge pages"
                     : "small pages (set transparent_hugepage to madvise for more speed)";
  }
  void* start = mapping_;
  std::size_t space = mapped_bytes_;
  rows_ = {static_cast<Row*>(std::align(huge_page_bytes, count * sizeof(Row), start, space)),
           count};
}

HugeRows::~HugeRows() {
  munmap(mapping_, mapped_bytes_);
}

}  // namespace dagmine::cpu
