#include "miner/devices/choice.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "miner/usage_error.h"

namespace dagmine {
namespace {

using Devices = std::vector<Device>;

std::optional<std::uint32_t> parse_number(std::string_view text, int base = 10) {
  std::uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// The back end of an id such as "cuda:0".
std::optional<Backend> backend_in(std::string_view id) {
  const std::size_t colon = id.find(':');
  if (colon == std::string_view::npos || !parse_number(id.substr(colon + 1))) return std::nullopt;
  return parse_backend(id.substr(0, colon));
}

/// Domain, bus, device and function of "[domain:]bus:device.function".
std::optional<std::array<std::uint32_t, 4>> parse_pci_address(std::string text) {
  if (std::ranges::count(text, ':') == 1) text.insert(0, "0:");
  text += ' ';
  std::array<std::uint32_t, 4> parts{};
  std::string_view rest = text;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const std::size_t end = rest.find("::. "[i]);
    const auto part = parse_number(rest.substr(0, end), 16);
    if (end == std::string_view::npos || !part) return std::nullopt;
    parts[i] = *part;
    rest.remove_prefix(end + 1);
  }
  return rest.empty() ? std::optional(parts) : std::nullopt;
}

bool is_usable(const Device& device) {
  return device.info.unusable.empty();
}

/// One driver's devices are distinct even at one address, as the parts of a divided card are.
bool is_same_card(const Device& a, const Device& b) {
  if (a.driver == b.driver) return a.index_in_driver == b.index_in_driver;
  const auto address = parse_pci_address(a.info.pci_address);
  return address && address == parse_pci_address(b.info.pci_address);
}

/// A card keeps its place and its first driver, unless only a later one can use it.
void add_once(Devices& devices, const Device& device) {
  const auto twin = std::ranges::find_if(
      devices, [&](const Device& other) { return is_same_card(other, device); });
  if (twin == devices.end()) {
    devices.push_back(device);
  } else if (!is_usable(*twin) && is_usable(device)) {
    *twin = device;
  }
}

/// The GPUs of the back end, or of all. If none is usable, what stands in for them follows.
Devices candidates(const Inventory& inventory, std::optional<Backend> backend) {
  Devices devices;
  for (const Device& device : inventory.devices) {
    const bool allowed = !backend || device.info.backend == backend;
    if (allowed && device.info.is_gpu) add_once(devices, device);
  }
  if (std::ranges::any_of(devices, is_usable)) return devices;
  for (const Device& device : inventory.devices) {
    if (device.info.backend == backend.value_or(Backend::cpu)) add_once(devices, device);
  }
  return devices;
}

Devices named(const Inventory& inventory, std::optional<Backend> backend, const std::string& name) {
  const auto index = parse_number(name);
  if (index && !backend) {
    const Devices all = candidates(inventory, backend);
    return *index < all.size() ? Devices{all[*index]} : Devices{};
  }
  const auto address = parse_pci_address(name);
  Devices devices;
  for (const Device& device : inventory.devices) {
    const DeviceInfo& info = device.info;
    if (backend && info.backend != backend) continue;
    if (info.id() == name || info.index == index ||
        (address && address == parse_pci_address(info.pci_address))) {
      add_once(devices, device);
    }
  }
  return devices;
}

std::string for_backend(const DeviceChoice& choice) {
  return choice.backend ? " for --backend " + std::string(to_string(*choice.backend)) : "";
}

Devices selected(const Inventory& inventory, const DeviceChoice& choice) {
  Devices devices;
  for (const std::string& name : choice.select) {
    check_device_name(name);
    const Devices matches = named(inventory, choice.backend, name);
    if (matches.empty()) {
      throw UsageError("there is no device " + name + for_backend(choice) +
                       "; `dagmine devices` lists those that exist");
    }
    for (const Device& device : matches) {
      if (!is_usable(device)) {
        throw std::runtime_error(device.info.id() + " is unusable: " + device.info.unusable);
      }
      add_once(devices, device);
    }
  }
  return devices;
}

}  // namespace

bool DeviceChoice::needs(Backend candidate) const {
  if (backend) return candidate == backend;
  return select.empty() || std::ranges::any_of(select, [&](const std::string& name) {
           return backend_in(name).value_or(candidate) == candidate;
         });
}

void check_device_name(const std::string& text) {
  if (parse_number(text) || backend_in(text) || parse_pci_address(text)) return;
  throw UsageError(
      "\"" + text +
      "\" names no device; give an index (0), an id (cuda:0) or a PCI address (01:00.0)");
}

std::vector<Device> choose_devices(const Inventory& inventory, const DeviceChoice& choice) {
  if (!choice.select.empty()) return selected(inventory, choice);

  Devices devices;
  std::string reasons;
  for (const Device& device : candidates(inventory, choice.backend)) {
    if (is_usable(device)) {
      devices.push_back(device);
    } else {
      reasons += "; " + device.info.id() + ": " + device.info.unusable;
    }
  }
  if (!devices.empty()) return devices;
  for (const std::string& note : inventory.notes) reasons += "; " + note;
  throw std::runtime_error("no usable device" + for_backend(choice) + reasons +
                           "; `dagmine devices` shows what each back end sees");
}

}  // namespace dagmine
