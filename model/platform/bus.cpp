#include "platform/bus.hpp"

#include <algorithm>

namespace frodosim::vp {
namespace {

Access relative_to(const Device& device, Access access) {
  access.address -= device.span.address;
  return access;
}

Word low_bytes(Word value, unsigned bytes) { return value & ~Word{0} >> (32 - 8 * bytes); }

Fault refused(const Device* device, Word address, bool write) {
  const char* reason = device != nullptr ? device->refusal() : nullptr;
  if (reason == nullptr) {
    reason = write ? "nothing there can be written" : "nothing there can be read";
  }
  return {write ? Fault::kStore : Fault::kLoad, address,
          (write ? "store to " : "load from ") + hex(address) + " failed: " + reason};
}

}  // namespace

Bus::Bus(Memory& memories) : memory(memories) {
  memory.on_dma = [this](Span touched, bool write) { notice(touched, write, true); };
}

Word Bus::load(const Access& access) {
  std::optional<Word> value;
  Device* device = nullptr;
  if (memory.at(access.address, access.bytes) != nullptr) {
    value = memory.read(access.address, access.bytes);
  } else if (device = device_at(access.address); device != nullptr) {
    value = device->read(relative_to(*device, access));
  }
  if (!value) throw refused(device, access.address, false);
  if (!access.debug) notice({access.address, access.bytes}, false, false);
  return low_bytes(*value, access.bytes);
}

void Bus::store(const Access& access, Word value) {
  if (Device* device = device_at(access.address)) {
    if (!device->write(relative_to(*device, access), low_bytes(value, access.bytes))) {
      throw refused(device, access.address, true);
    }
  } else if (memory.at(access.address, access.bytes) == nullptr) {
    throw refused(nullptr, access.address, true);
  }
  memory.write(access.address, value, access.bytes);
  if (!access.debug) notice({access.address, access.bytes}, true, false);
}

Wires Bus::update(Cycle now) {
  Wires wires;
  for (const auto& device : devices_) device->update(now, wires);
  return wires;
}

bool Bus::guards(Span page, bool write) const {
  const auto watches = [&](const Watch& watch) {
    return (write ? watch.writes : watch.reads) && watch.span.overlaps(page);
  };
  const auto lies_in = [&](const auto& device) { return write && device->span.overlaps(page); };
  return guards_all || std::any_of(watches_.begin(), watches_.end(), watches) ||
         std::any_of(devices_.begin(), devices_.end(), lies_in);
}

Device* Bus::device_at(Word address) const {
  for (const auto& device : devices_) {
    if (device->span.holds(address, 1)) return device.get();
  }
  return nullptr;
}

void Bus::notice(Span touched, bool write, bool by_dma) {
  for (std::size_t index = 0; index < watches_.size(); ++index) {
    const Watch& watch = watches_[index];
    if ((write ? watch.writes : watch.reads) && (watch.dma || !by_dma) &&
        watch.span.overlaps(touched)) {
      hits_.push_back(
          {static_cast<int>(index), std::max(touched.address, watch.span.address), write});
    }
  }
}

}  // namespace frodosim::vp
