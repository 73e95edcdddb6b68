// A SystemC simulation for each test, since one that has started cannot gain modules.
#pragma once

#include <gtest/gtest.h>

#include <systemc>
#include <utility>

namespace frodosim {

class KernelTest : public testing::Test {
 protected:
  KernelTest() : previous_(std::exchange(sc_core::sc_curr_simcontext, nullptr)) {
    sc_core::sc_curr_simcontext = new sc_core::sc_simcontext;
  }
  ~KernelTest() override {
    delete sc_core::sc_curr_simcontext;
    sc_core::sc_curr_simcontext = previous_;
  }

 private:
  sc_core::sc_simcontext* previous_;
};

}  // namespace frodosim
