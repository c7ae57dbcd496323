#include "kernels/gpu/device_dataset.h"

#include <algorithm>
#include <numeric>

namespace dagmine::gpu {

DeviceDataset::DeviceDataset(Runtime& runtime, const DatasetSpec& spec, const LayoutPlan& plan)
    : shape_{.spec = spec} {
  const std::vector<std::uint64_t>& sizes = plan.segment_bytes;
  shape_.segment_pages = shape_.held_pages =
      static_cast<std::uint32_t>(std::reduce(sizes.begin(), sizes.end()) / page_bytes);
  if (sizes.size() > 1) {
    if (auto joined = runtime.allocate_joined(sizes)) {
      buffers_.push_back(std::move(joined));
      return;
    }
  }
  if (sizes.size() > max_visible_segments) {
    throw DoesNotFit("this device takes at most " + std::to_string(max_visible_segments) +
                     " buffers, but the DAG needs " + plan.reason);
  }
  for (const std::uint64_t size : sizes) buffers_.push_back(runtime.allocate(size));
  shape_.segments = static_cast<std::uint32_t>(sizes.size());
  shape_.segment_pages = static_cast<std::uint32_t>(sizes.front() / page_bytes);
}

Seconds DeviceDataset::build(Pipeline& pipeline, const Kernel& kernel, Argument origin,
                             const NarrowBuild& narrow, const Progress& progress) const {
  // 64 MiB: short enough for a display driver's watchdog, and a whole number of work-groups.
  constexpr std::uint64_t items_per_launch = 1 << 20;
  // About 40 ms, which is the longest that a hurried build stays narrow.
  constexpr std::uint64_t items_per_narrow_thread = 32;
  const bool is_table = shape_.spec.elements != 0;
  const std::uint64_t items = shape_.held_bytes() / item_bytes;
  std::uint64_t first = 0;
  const Seconds time = pipeline.run([&](Pipeline::Slot& slot) {
    if (first >= items) return false;
    progress(building_stage, static_cast<double>(first) / static_cast<double>(items));
    const bool is_narrow = is_table && narrow.applies();
    const std::uint64_t count = std::min(
        is_narrow ? items_per_narrow_thread * narrow.threads : items_per_launch, items - first);
    std::vector<Argument> rest{origin, static_cast<std::uint32_t>(first)};
    if (is_table) rest.emplace_back(static_cast<std::uint32_t>(count));
    slot.stream->launch(kernel, is_narrow ? narrow.threads : count, arguments(rest));
    first += count;
    return true;
  });
  progress(building_stage, 1);
  return time;
}

std::vector<Argument> DeviceDataset::arguments(const std::vector<Argument>& rest) const {
  std::vector<Argument> all;
  all.reserve(buffers_.size() + rest.size());
  for (const auto& buffer : buffers_) all.emplace_back(buffer.get());
  all.insert(all.end(), rest.begin(), rest.end());
  return all;
}

Row DeviceDataset::read_item(std::uint32_t index) const {
  const std::uint64_t offset = index * item_bytes;
  const std::uint64_t segment_bytes = shape_.segment_pages * page_bytes;
  Row item;
  buffers_.at(offset / segment_bytes)
      ->read(offset % segment_bytes, std::as_writable_bytes(std::span(&item, 1)));
  return item;
}

}  // namespace dagmine::gpu
