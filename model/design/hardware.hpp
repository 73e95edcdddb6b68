// What a design builds: enough for every operation of every set that it supports. The model is
// elaborated from this list, and the cost models price the same one.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "design/design.hpp"
#include "sim/cycle.hpp"

namespace frodosim {

// Row buffer i is RowBuffer + i. A FIFO takes the place of row buffer 0.
enum class Mem {
  None = -1,
  S0,
  S1,
  Result0,
  Result1,
  E,
  BPrime,
  EDouble,  // E''
  PublicKey,
  SecretKey,
  Ciphertext,
  PublicKeyNext,  // these three are the peripheral's second set
  SecretKeyNext,
  CiphertextNext,
  Window,  // on the host's RAM, where the three stay there
  Sums,    // these two and S0 are an array's
  Strings,
  Output,  // the host's end of its output stream
  RowBuffer
};

constexpr Mem operator+(Mem first, int index) {
  return static_cast<Mem>(static_cast<int>(first) + index);
}

constexpr bool is_key_or_ciphertext(Mem ram) {
  return ram == Mem::PublicKey || ram == Mem::SecretKey || ram == Mem::Ciphertext;
}

// The elements in a burst between the datapath and the host's RAM: whole words.
constexpr int kWindowElements = 256;
constexpr int burst_elements(int word) { return std::max(1, kWindowElements / word) * word; }

// One such burst. In the ciphertext, C follows B'.
struct HostAccess {
  Mem memory;
  bool write;
  int first, count;  // elements
  Cycle begin, end;
};

// The byte strings that an operation takes from the host, or gives it.
enum class HostItem { Randomness, Pk, Sk, Ct, Ss };
inline constexpr std::array kHostItemNames = {"randomness", "pk", "sk", "ct", "ss"};

// Consecutive bytes of one that cross a stream, a word in each cycle.
struct StreamSpan {
  HostItem item;
  bool write;
  int offset, bytes;
  Cycle begin, end;
};

constexpr int kWidestWord = 4;  // of an array, in elements
constexpr int kMostStages = 8;
constexpr int kStringElements = 256;  // of its RAM for seeds and digests
constexpr int kKeccakRounds = 24;
constexpr int kAesBlockElements = 8;
constexpr int kAesRounds = 10;
constexpr int kFifoWords = 2;
constexpr int kTriviumElements = 2;  // 32 bits a cycle from each core (HMOR21, section 3.1)

struct Ports {
  int total;   // accesses in a cycle, of which at most
  int reads;   // so many read,
  int writes;  // and so many write
};
constexpr Ports kOnePort{1, 1, 1};
constexpr Ports kReadAndWritePorts{2, 1, 1};
constexpr Ports kExtraReadPort{2, 2, 1};

// A memory as the RTL builds it: `banks` equal RAMs side by side, each with its own address.
struct Banking {
  int banks = 1;
  int depth = 0;       // words, which are more than the model's where each row must start a word
  int strobes = 1;     // write enables of one bank
  int read_bits = 16;  // the low bits of an element that any reader uses; 0 if there is no reader
};

struct Memory {
  Mem id;
  std::string name;
  std::string role;  // rows, secret, result, working or io
  int least_width;   // elements in a word, however few lanes are in use
  int width;         // elements
  int depth;         // words
  Ports ports;
  int element_bits = 16;
  Banking built{};

  // The elements in a word, in an operation that uses so many lanes.
  int word(int lanes) const { return std::clamp(lanes, least_width, width); }
};

struct Hardware {
  explicit Hardware(const Design& design);

  int adder_levels = 0;
  int block_cycles = 0;
  int sampler_lanes = 0;
  int small_product_lanes = 0;
  int shake_cores = 1;  // the last hashes and samples, if it does not make A; else core 0 does
  int hash_core = 0;
  int aes_cores = 0;
  int trivium_cores = 0;
  bool row_fifo = false;
  int sampler_distributor = 0;
  std::vector<int> distributor_bits;  // each one's shift register: a block and a word
  std::vector<Memory> memories;

  int hash_block_cycles = 0;          // of the core that hashes and samples
  std::vector<Memory> host_memories;  // not built: the matrices that stay in the host's RAM

  int largest_n = 0;
  bool shake_rows = false;  // whether SHAKE makes A for any set
  int word = 0;             // elements: the lanes, or an array's k
  int stages = 1;           // an array's m

  // Those that are built, of mover, codec, comparator, adder (of dot products), masking and dma.
  std::vector<std::string> units;
  bool has(const char* unit) const { return std::count(units.begin(), units.end(), unit) > 0; }
};

// Fills in what an array builds.
void build_array(const Design& design, Hardware& hardware);

// The elements that all the AES cores offer at once.
int aes_block_elements(const Design& design);

}  // namespace frodosim
