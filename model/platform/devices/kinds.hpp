// The kinds of device that a board's file may name, with what its header, device tree and SVD file
// say of each.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "platform/devices/own.hpp"

namespace frodosim::vp {

struct DeviceRegister {
  std::string name;
  Word offset;
  std::string description;
};

struct DeviceKind {
  std::string name;
  std::unique_ptr<Device> (*make)(const Surroundings&);
  Word bytes;
  std::string compatible;  // in a device tree; the most specific first, with spaces between
  int register_bits;
  std::vector<DeviceRegister> registers;
};

// In the order in which they are updated.
const std::vector<DeviceKind>& device_kinds();

}  // namespace frodosim::vp
