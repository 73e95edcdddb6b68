// A large array of zeros that costs only the pages that are touched.
#pragma once

#include <cstdlib>
#include <memory>
#include <new>

namespace frodosim::vp {

template <typename T>
class Zeroed {
 public:
  explicit Zeroed(std::size_t count) : data_(static_cast<T*>(std::calloc(count, sizeof(T)))) {
    if (!data_) throw std::bad_alloc();
  }
  T& operator[](std::size_t index) const { return data_.get()[index]; }

 private:
  struct Free {
    void operator()(T* data) const { std::free(data); }
  };
  std::unique_ptr<T, Free> data_;
};

}  // namespace frodosim::vp
