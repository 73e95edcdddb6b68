// Takes the CPU's accesses to memory or to a device, and notices those that are watched.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "platform/events.hpp"
#include "platform/memory.hpp"
#include "sim/cycle.hpp"

namespace frodosim::vp {

struct Access {
  Word address;  // a device gets it as an offset from its base
  unsigned bytes;
  Cycle now;
  Word pc;
  bool debug = false;  // a debugger's read changes nothing
};

// What the devices tell the CPU.
struct Wires {
  std::uint64_t external = 0;  // a bit for each interrupt line that is high
  Word local = 0;              // RISC-V: bits of mip
  std::uint64_t time = 0;      // RISC-V: mtime
  Cycle alarm = kNever;        // RISC-V: when the timer's interrupt will rise
  Cycle next_event = kNever;   // when anything else next changes by itself
};

class Device {
 public:
  Span span;
  int interrupt = 0;  // the number of its line

  virtual ~Device() = default;
  // Empty, or false, where there is no such register.
  virtual std::optional<Word> read(const Access& /*access*/) { return std::nullopt; }
  virtual bool write(const Access& /*access*/, Word /*value*/) { return false; }
  // Why the last access failed, if there is more to say than that.
  virtual const char* refusal() const { return nullptr; }
  // Catches up with the CPU's time. Devices are updated in the order in which they were added.
  virtual void update(Cycle /*now*/, Wires& /*wires*/) {}

 protected:
  void drive(Wires& wires, bool high) const { wires.external |= std::uint64_t{high} << interrupt; }
};

struct Watch {
  Span span;
  bool reads = false;
  bool writes = false;
  bool dma = false;  // the DMA's accesses count, as well as the CPU's
};

struct Hit {
  int watch;  // its index
  Word address;
  bool write;
};

class Bus {
 public:
  Memory& memory;
  bool guards_all = false;  // for a CPU that must see every access

  explicit Bus(Memory& memories);
  ~Bus() { memory.on_dma = nullptr; }
  Bus(const Bus&) = delete;
  Bus& operator=(const Bus&) = delete;

  // A device that lies within a memory gets only the stores.
  template <typename Kind>
  Kind& add(std::unique_ptr<Kind> device, Span span, int interrupt = 0) {
    device->span = span;
    device->interrupt = interrupt;
    return static_cast<Kind&>(*devices_.emplace_back(std::move(device)));
  }

  // Both throw a Fault if nothing answers.
  Word load(const Access& access);
  void store(const Access& access, Word value);

  Wires update(Cycle now);

  void set_watches(std::vector<Watch> watches) { watches_ = std::move(watches); }
  // Whether loads from a page of memory, or stores to it, must come through here.
  bool guards(Span page, bool write) const;
  bool was_hit() const { return !hits_.empty(); }
  std::vector<Hit> take_hits() { return std::exchange(hits_, {}); }

 private:
  Device* device_at(Word address) const;
  void notice(Span touched, bool write, bool by_dma);

  std::vector<std::unique_ptr<Device>> devices_;
  std::vector<Watch> watches_;
  std::vector<Hit> hits_;
};

}  // namespace frodosim::vp
