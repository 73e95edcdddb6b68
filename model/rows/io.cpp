#include "rows/io.hpp"

#include <cstring>

#include "frodo/coding.hpp"

namespace frodosim {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "elements are copied as LE16");

// Deals a byte string out to registers and RAMs, from its start.
class Dealer {
 public:
  Dealer(RowsDatapath& datapath, const Bytes& bytes) : path_(datapath), next_(bytes.data()) {}

  Dealer& to(Reg reg, int length) {
    path_.registers.write(reg, Bytes(next_, next_ + length), 0);
    next_ += length;
    return *this;
  }
  Dealer& packed(Mem ram, int count) {
    unpack(*path_.setting.set, next_, count, path_.ram(ram).load(count));
    next_ += path_.setting.set->packed_bytes(count);
    return *this;
  }
  Dealer& plain(Mem ram, int count) {
    std::memcpy(path_.ram(ram).load(count), next_, count * sizeof(Element));
    next_ += count * sizeof(Element);
    return *this;
  }

 private:
  RowsDatapath& path_;
  const std::uint8_t* next_;
};

// Joins registers and RAMs into a byte string.
class Collector {
 public:
  Collector(RowsDatapath& datapath, Cycle now, Bytes& bytes)
      : path_(datapath), now_(now), bytes_(bytes) {}

  Collector& add(const Bytes& more) {
    bytes_.insert(bytes_.end(), more.begin(), more.end());
    return *this;
  }
  Collector& from(Reg reg) { return add(path_.registers.read(reg, now_)); }
  Collector& packed(Mem ram, int count) {
    const ParameterSet& set = *path_.setting.set;
    pack(set, path_.ram(ram).unload(count, now_), count, grow(set.packed_bytes(count)));
    return *this;
  }
  Collector& plain(Mem ram, int count) {
    const std::size_t length = count * sizeof(Element);
    std::memcpy(grow(length), path_.ram(ram).unload(count, now_), length);
    return *this;
  }

 private:
  std::uint8_t* grow(std::size_t length) {
    bytes_.resize(bytes_.size() + length);
    return &bytes_[bytes_.size() - length];
  }

  RowsDatapath& path_;
  Cycle now_;
  Bytes& bytes_;
};

}  // namespace

void load_inputs(RowsDatapath& datapath, const Job& job) {
  const ParameterSet& set = *job.set;
  const int matrix = kNbar * set.n;
  if (job.operation == Operation::Keygen) {
    Dealer(datapath, job.randomness)
        .to(Reg::S, set.secret_bytes)
        .to(Reg::SeedSE, set.seed_se_bytes())
        .to(Reg::Z, kSeedABytes);
  } else if (job.operation == Operation::Encaps) {
    Dealer(datapath, job.pk).to(Reg::SeedA, kSeedABytes).packed(Mem::PublicKey, matrix);
    Dealer(datapath, job.randomness)
        .to(Reg::Message, set.secret_bytes)
        .to(Reg::Salt, set.salt_bytes());
    if (!job.pkh.empty()) Dealer(datapath, job.pkh).to(Reg::Pkh, set.secret_bytes);
  } else {
    Dealer(datapath, job.sk)
        .to(Reg::S, set.secret_bytes)
        .to(Reg::SeedA, kSeedABytes)
        .packed(Mem::PublicKey, matrix)
        .plain(Mem::SecretKey, matrix)
        .to(Reg::Pkh, set.secret_bytes);
    Dealer(datapath, job.ct)
        .packed(Mem::Ciphertext, matrix + kNbar * kNbar)
        .to(Reg::Salt, set.salt_bytes());
  }
}

void unload_outputs(RowsDatapath& datapath, Operation operation, Outcome& outcome) {
  const int matrix = kNbar * datapath.setting.set->n;
  const auto into = [&](Bytes& bytes) { return Collector(datapath, outcome.cycles, bytes); };
  into(outcome.pkh).from(Reg::Pkh);
  if (operation == Operation::Keygen) {
    into(outcome.pk).from(Reg::SeedA).packed(Mem::PublicKey, matrix);
    into(outcome.sk).from(Reg::S).add(outcome.pk).plain(Mem::SecretKey, matrix).from(Reg::Pkh);
    return;
  }
  if (operation == Operation::Encaps) {
    into(outcome.ct).packed(Mem::Ciphertext, matrix + kNbar * kNbar).from(Reg::Salt);
  }
  into(outcome.ss).from(Reg::SharedSecret);
}

}  // namespace frodosim
