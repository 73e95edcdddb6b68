#include "rows/schedule.hpp"

#include <algorithm>
#include <utility>

#include "rows/layout.hpp"
#include "rows/planner.hpp"

namespace frodosim {
namespace {

// The controller's cycles before a step's first word, as counted on DLS26's published RTL.
constexpr Cycles kNoSetUp = 0;
constexpr Cycles kSetUp = 1;
constexpr Cycles kSeedsSetUp = 2;
constexpr Cycles kRowsSetUp = 2;
constexpr Cycles kCiphertextSetUp = 4;

constexpr Order early_if(bool overlaps) { return overlaps ? Order::Early : Order::InTurn; }

class Scheduler {
 public:
  explicit Scheduler(RowsDatapath& datapath)
      : plan_(datapath),
        design_(datapath.setting.design),
        set_(*datapath.setting.set),
        shape_(datapath.setting.shape),
        at_(shape_),
        knows_pkh_(datapath.registers.holds(Reg::Pkh, 0)),
        keygen_(shape_.operation == Operation::Keygen),
        n_(shape_.n),
        held_(shape_.held_rows),
        word_(shape_.lanes),
        narrow_word_(std::min(word_, kNbar)) {}

  // B = AS + E, and pkh = SHAKE(seedA || B).
  Plan keygen() && {
    plan_.phase(Phase::Seeds);
    plan_.hash("make seedA", kSeedsSetUp).absorb(Reg::Z).squeeze(Reg::SeedA, kSeedABytes);
    for (int pass = 0; pass < shape_.passes; ++pass) sample_and_multiply_by_a(pass);

    plan_.phase(Phase::HashPk);
    const Region b = at_.tall(at_.sums());
    const Region late_errors = shape_.late_errors ? at_.tall(Mem::E) : Region{};
    plan_.hash("hash pk", kNoSetUp, early_if(shape_.hash_b_by_rows))
        .absorb(Reg::SeedA)
        .absorb(b, word_)
        .plus(late_errors)
        .as_finished(shape_.hash_b_by_rows)
        .keep_in(at_.public_b())
        .squeeze(Reg::Pkh, set_.secret_bytes);
    plan_.store("store B", b, at_.public_b(), word_, late_errors);
    return std::move(plan_).finish();
  }

  Plan encaps() && {
    if (!knows_pkh_) hash_public_key(Reg::Pkh, Order::InTurn);
    encrypt();
    hash_shared_secret(Reg::K);
    plan_.store("store B'", at_.our_b_prime(), at_.ciphertext_b_prime(), word_);
    plan_.store("store C", at_.our_c(), at_.ciphertext_c(), narrow_word_);
    return std::move(plan_).finish();
  }

  Plan decaps() && {
    decrypt();
    if (design_.rehash_pk) hash_public_key(Reg::Rehash, early_if(design_.overlap_hashing));
    encrypt();

    plan_.phase(Phase::Compare);
    plan_.compare("compare C", at_.our_c(), at_.ciphertext_c(), narrow_word_);
    plan_.compare("compare B'", at_.our_b_prime(), at_.ciphertext_b_prime(), word_,
                  /*chooses_key=*/true);
    hash_shared_secret(Reg::ChosenKey);
    return std::move(plan_).finish();
  }

 private:
  // u = Decode(C - B'S).
  void decrypt() {
    plan_.phase(Phase::Decrypt);
    // The product reads both by columns, which a bus cannot do.
    const Mem b_prime = plan_.fetch("fetch B'", Mem::Ciphertext, Mem::BPrime);
    const Mem s = plan_.fetch("fetch S", Mem::SecretKey, Mem::E);

    const int shares = design_.masked_decrypt ? 2 : 1;
    const Region sums{Mem::Result0, 0, kNbar, shares * kNbar, shares * kNbar};
    const int word = std::min(word_, sums.columns);
    plan_.clear("clear sums", sums, word, kSetUp);
    plan_.multiply("B'S",
                   MultiplySmall{{b_prime, 0, kNbar, n_, n_}, s, /*transposed=*/true, shares});
    plan_.subtract(at_.ciphertext_c(), sums, word);
    plan_.decode();
  }

  void hash_public_key(Reg digest, Order order) {
    plan_.phase(Phase::HashPk);
    plan_.hash("hash pk", kSetUp, order)
        .absorb(Reg::SeedA)
        .absorb(at_.public_b(), kNbar)
        .squeeze(digest, set_.secret_bytes);
  }

  // B' = S'A + E', and C = S'B + E'' + Encode(u).
  void encrypt() {
    plan_.phase(Phase::Seeds);
    plan_.hash("make seedSE and k", kSeedsSetUp)
        .absorb(Reg::Pkh, Reg::Message, Reg::Salt)
        .squeeze(Reg::SeedSE, set_.seed_se_bytes())
        .squeeze(Reg::K, set_.secret_bytes);
    for (int pass = 0; pass < shape_.passes; ++pass) {
      sample_and_multiply_by_a(pass);
      multiply_by_b(pass);
    }
    if (!design_.overlap_hashing) return;
    plan_.phase(Phase::HashSs);
    auto hash = plan_.hash("hash B'", kCiphertextSetUp, Order::Early);
    absorb_ciphertext(hash, at_.our_b_prime(), at_.ciphertext_b_prime(), word_);
  }

  // ss = SHAKE(B' || C || salt || key).
  void hash_shared_secret(Reg key) {
    plan_.phase(Phase::HashSs);
    const bool begun = design_.overlap_hashing;
    auto hash = plan_.hash("hash ss", begun ? kNoSetUp : kCiphertextSetUp);
    if (!begun) absorb_ciphertext(hash, at_.our_b_prime(), at_.ciphertext_b_prime(), word_);
    absorb_ciphertext(hash, at_.our_c(), at_.ciphertext_c(), narrow_word_);
    if (set_.salted) hash.absorb(Reg::Salt);
    hash.absorb(key).squeeze(Reg::SharedSecret, set_.secret_bytes);
  }

  // Encapsulation hashes what it made, on its way out. Decapsulation hashes what it received.
  void absorb_ciphertext(Planner::Hashing& hash, const Region& ours, const Region& in_ciphertext,
                         int word) const {
    if (shape_.operation == Operation::Encaps) {
      hash.absorb(ours, word).keep_in(in_ciphertext);
    } else {
      hash.absorb(in_ciphertext, word);
    }
  }

  void sample_and_multiply_by_a(int pass) {
    // Once its core is free of A, the sampler no longer keeps the rows or the multiplier waiting.
    const bool overlaps = shape_.overlap_sampling;
    plan_.phase(Phase::MultiplyA);
    if (overlaps) plan_.make_rows(pass, kRowsSetUp, pass > 0 ? Order::Early : Order::Beside);
    sample(pass, early_if(overlaps && pass > 0));

    plan_.phase(Phase::MultiplyA);
    if (!overlaps) plan_.make_rows(pass, kRowsSetUp, Order::Beside);
    if (!keygen_ && pass == 0) plan_.encode();
    const bool from_zero = shape_.late_errors && (!keygen_ || pass == 0);
    const bool publish = keygen_ && shape_.hash_b_by_rows && pass + 1 == shape_.passes;
    plan_.multiply(keygen_ ? "AS" : "S'A",
                   MultiplyA{keygen_, at_.secret(pass), pass, from_zero, at_.sums(), publish});
  }

  // B' leaves the result RAM, and this pass's rows of C are made in its place.
  void multiply_by_b(int pass) {
    plan_.phase(Phase::MultiplyB);
    const int first = pass * held_;
    const Region late_errors = shape_.late_errors ? at_.wide(Mem::E, held_, first) : Region{};
    plan_.copy("copy B' out", at_.wide(Mem::Result0, held_), at_.wide(Mem::BPrime, held_, first),
               word_, late_errors);

    const Region sums = Layout::small(Mem::Result0, held_);
    const Region e_double = Layout::small(Mem::EDouble, held_, first);
    const Region s{at_.secret(pass), 0, held_, n_, shape_.stride};
    plan_.copy("copy E'' in", e_double, sums, narrow_word_);
    plan_.multiply("S'B", MultiplySmall{s, Mem::PublicKey, /*transposed=*/false});
    if (shape_.passes > 1) plan_.copy("copy C out", sums, e_double, narrow_word_);
  }

  // The stream is S, then the errors. No core keeps its state from pass to pass: each starts the
  // stream again and passes over the rows that are spent. The first goes on to the errors.
  void sample(int pass, Order order) {
    plan_.phase(Phase::Sample);
    const std::uint8_t domain = keygen_ ? kKeygenDomain : kEncryptDomain;
    const int whole_stream = kNbar * (2 * n_ + (keygen_ ? 0 : kNbar));
    const Region s = at_.wide(at_.secret(pass), held_);
    const Region in_key = keygen_ ? at_.unpadded(Mem::SecretKey, held_, pass * held_) : Region{};

    std::vector<Sample::Part> parts;
    if (pass > 0) parts.push_back(skip_rows(pass * held_));
    parts.push_back({s, shape_.sampler_lanes, plan_.buffer(in_key)});
    plan_.sample("sample S", domain, pass > 0 ? (pass + 1) * held_ * n_ : whole_stream, parts,
                 order);
    if (pass == 0) {
      plan_.sample("sample errors", domain, 0, errors(), early_if(shape_.overlap_sampling));
    }
    plan_.store("store S", s, in_key, word_, {}, order);
  }

  // Unless they are late, the errors are also the sums that the product starts from.
  std::vector<Sample::Part> errors() const {
    const int word = shape_.sampler_lanes;
    const auto in = [&](Mem ram) { return keygen_ ? at_.tall(ram) : at_.wide(ram); };
    std::vector<Sample::Part> parts;
    if (held_ < kNbar) parts.push_back(skip_rows(kNbar - held_));
    parts.push_back({in(Mem::E), word, shape_.late_errors ? Region{} : in(at_.sums())});
    if (!keygen_) parts.push_back({Layout::small(Mem::EDouble, kNbar), std::min(word, kNbar)});
    return parts;
  }

  Sample::Part skip_rows(int rows) const {
    return {Layout::flat(Mem::None, rows * n_), shape_.sampler_lanes};
  }

  Planner plan_;
  const Design& design_;
  const ParameterSet& set_;
  const Shape& shape_;
  Layout at_;
  bool knows_pkh_, keygen_;
  int n_, held_, word_, narrow_word_;
};

}  // namespace

Plan schedule(RowsDatapath& datapath) {
  const Operation operation = datapath.setting.shape.operation;
  if (operation == Operation::Keygen) return Scheduler(datapath).keygen();
  if (operation == Operation::Encaps) return Scheduler(datapath).encaps();
  return Scheduler(datapath).decaps();
}

}  // namespace frodosim
