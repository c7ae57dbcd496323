#include "miner/commands/device_flags.h"

namespace dagmine {
namespace {

std::string layout_names() {
  std::string names;
  for (const Layout layout : all_layouts)
    names.append(names.empty() ? "" : "|") += to_string(layout);
  return names;
}

std::uint64_t chunk_flag(const std::string& text) {
  const auto size = parse_size(text);
  if (!size || *size == 0) throw UsageError("\"" + text + "\" is not a size, such as 512M or 2G");
  const std::string problem = EngineOptions{.chunk_bytes = *size}.problem();
  if (!problem.empty()) throw UsageError(problem);
  return *size;
}

}  // namespace

void DeviceFlags::declare(Flags& flags) {
  flags.add("--backend", "auto|cuda|opencl|cpu", "auto takes each GPU once, or else the CPU",
            [this](const std::string& text) { backend_ = backend_flag(text); });
  flags.add("--layout", layout_names(), "How the dataset is placed in a GPU's memory",
            [this](const std::string& text) { layout_ = layout_flag(text); });
  declare_common(flags);
}

void DeviceFlags::declare_common(Flags& flags) {
  flags.add_list("-d,--devices", "Indexes, ids or PCI addresses, as in 0,cuda:1,03:00.0",
                 [this](const std::string& name) {
                   check_device_name(name);
                   select_.push_back(name);
                 });
  flags.add("--chunk", "SIZE", "The largest buffer to allocate, as in 512M",
            [this](const std::string& text) { chunk_bytes_ = chunk_flag(text); });
  flags.add("--cpu-threads", "N", "Threads of the CPU back end (default: every core)",
            [this](const std::string& text) {
              cpu_threads_ = static_cast<std::uint32_t>(parse_integer(text, 1, 1024));
            });
  flags.add("--cache-dir", "DIR", "Where light caches, compiled kernels and tuning are kept",
            [this](const std::string& text) { cache_dir_ = text; });
}

DeviceSettings DeviceFlags::settings() const {
  DeviceSettings settings;
  if (backend_) settings.choice.backend = *backend_;
  if (!select_.empty()) settings.choice.select = select_;
  if (layout_) settings.engine.layout = *layout_;
  if (chunk_bytes_) settings.engine.chunk_bytes = *chunk_bytes_;
  if (cpu_threads_) settings.engine.cpu_threads = *cpu_threads_;
  if (cache_dir_) settings.cache_dir = *cache_dir_;
  return settings;
}

std::optional<Backend> backend_flag(const std::string& text) {
  const auto backend = parse_backend(text);
  if (backend || text == "auto") return backend;
  throw UsageError("\"" + text + "\" is not one of auto|cuda|opencl|cpu");
}

Layout layout_flag(const std::string& text) {
  if (const auto layout = parse_layout(text)) return *layout;
  throw UsageError("\"" + text + "\" is not one of " + layout_names());
}

}  // namespace dagmine
