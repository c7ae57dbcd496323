#include "miner/devices/device.h"

#include <algorithm>

namespace dagmine {

bool is_same_card(const Device& a, const Device& b) {
  if (a.driver == b.driver) return a.index_in_driver == b.index_in_driver;
  return !a.info.pci_address.empty() && a.info.pci_address == b.info.pci_address;
}

void Inventory::add(const Driver& driver, const DeviceList& list) {
  for (const DeviceInfo& info : list.devices) {
    Device device{driver, info.index, info};
    device.info.index = static_cast<std::uint32_t>(std::ranges::count(
        devices, driver.backend, [](const Device& other) { return other.driver.backend; }));
    devices.push_back(std::move(device));
  }
  notes.insert(notes.end(), list.notes.begin(), list.notes.end());
}

}  // namespace dagmine
