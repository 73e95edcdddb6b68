// Between words of 16-bit elements and words of a string in which an element has fewer bits.
#pragma once

#include <cstdint>

#include "frodo/coding.hpp"
#include "ports/array_tasks.hpp"

namespace frodosim::array {

// At d bits an element, 16 slots take or give d words.
class Gearbox {
 public:
  Gearbox() = default;
  Gearbox(const ParameterSet& set, Coding coding)
      : set_(&set),
        coding_(coding),
        bits_(coding == Coding::Packed    ? set.log_q
              : coding == Coding::Message ? set.message_bits
                                          : kElementBits) {}

  // The words of the slots before that one, and the slot of a word. A slot takes a word as soon as
  // it needs a bit of it, and gives one once it has all.
  int taken_before(int slot) const { return ceil_div(slot * bits_, kElementBits); }
  int given_before(int slot) const { return slot * bits_ / kElementBits; }
  int taker(int word) const { return word * kElementBits / bits_; }
  int giver(int word) const { return ceil_div((word + 1) * kElementBits, bits_) - 1; }

  // Elements `first` up to `end` of a string, which must have kSpareBytes after its last.
  static constexpr int kSpareBytes = 2;
  void unpack(const std::uint8_t* bytes, int first, int end, Element* elements) const {
    for (int i = first; i < end; ++i) {
      const std::uint8_t* at = bytes + i * bits_ / 8;
      if (coding_ == Coding::Packed) {
        elements[i] = (at[0] << 16 | at[1] << 8 | at[2]) >> shift(i) & set_->mask();
      } else {
        elements[i] = coding_ == Coding::Message ? encode(*set_, bytes, i) : at[0] | at[1] << 8;
      }
    }
    if (coding_ == Coding::Sampled) sample(*set_, elements + first, elements + first, end - first);
  }

  // The other way, into bytes that start as zeros.
  void pack(const Element* elements, int first, int end, std::uint8_t* bytes) const {
    for (int i = first; i < end; ++i) {
      std::uint8_t* at = bytes + i * bits_ / 8;
      if (coding_ == Coding::Packed) {
        const unsigned placed = (elements[i] & set_->mask()) << shift(i);
        at[0] |= placed >> 16;
        at[1] |= placed >> 8;
        at[2] |= placed;
      } else if (coding_ == Coding::Message) {
        decode(*set_, elements[i], i, bytes);
      } else {
        at[0] = elements[i];
        at[1] = elements[i] >> 8;
      }
    }
  }

 private:
  // A packed element lies within three bytes, most significant bit first.
  int shift(int index) const { return 24 - bits_ - index * bits_ % 8; }

  const ParameterSet* set_ = nullptr;
  Coding coding_ = Coding::Raw;
  int bits_ = kElementBits;
};

}  // namespace frodosim::array
