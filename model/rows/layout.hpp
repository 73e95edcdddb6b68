// Where each matrix of an operation lies.
#pragma once

#include "design/shape.hpp"
#include "ports/region.hpp"

namespace frodosim {

class Layout {
 public:
  explicit Layout(const Shape& shape) : shape_(shape), n_(shape.n) {}

  // The rows of S that a pass holds.
  Mem secret(int pass) const { return Mem::S0 + (shape_.overlap_sampling ? pass % 2 : 0); }
  // The sums of the product with A.
  Mem sums() const { return shape_.b_in_b_prime ? Mem::BPrime : Mem::Result0; }

  Region public_b() const { return tall(Mem::PublicKey); }
  Region our_b_prime() const { return wide(Mem::BPrime); }
  Region our_c() const { return small(shape_.passes > 1 ? Mem::EDouble : Mem::Result0, kNbar); }
  Region ciphertext_b_prime() const { return unpadded(Mem::Ciphertext); }
  Region ciphertext_c() const { return small(Mem::Ciphertext, kNbar, n_); }

  static Region flat(Mem ram, int count, int offset = 0) { return {ram, offset, 1, count, count}; }

  // An n x 8 matrix.
  Region tall(Mem ram) const { return flat(ram, kNbar * n_); }

  // Rows of an 8 x n matrix, as the datapath stores them, and as a key or ciphertext does.
  Region wide(Mem ram, int rows = kNbar, int first = 0) const {
    return rows_of(ram, rows, first, shape_.stride);
  }
  Region unpadded(Mem ram, int rows = kNbar, int first = 0) const {
    return rows_of(ram, rows, first, n_);
  }

  // Rows of an 8 x 8 matrix.
  static Region small(Mem ram, int rows, int first = 0) {
    return {ram, first * kNbar, rows, kNbar, kNbar};
  }

 private:
  Region rows_of(Mem ram, int rows, int first, int stride) const {
    if (shape_.stride == n_) return flat(ram, rows * n_, first * n_);
    return {ram, first * stride, rows, n_, stride};
  }

  const Shape& shape_;
  int n_;
};

}  // namespace frodosim
