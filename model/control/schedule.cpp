#include "control/schedule.hpp"

#include <utility>

namespace frodosim {
namespace {

// The controller's cycles before a step's first word, as counted on DLS26's published RTL.
constexpr Cycles kSetUp = 1;
constexpr Cycles kSeedsSetUp = 2;
constexpr Cycles kRowsSetUp = 2;
constexpr Cycles kCiphertextSetUp = 4;

constexpr std::uint8_t kKeygenDomain = 0x5F;
constexpr std::uint8_t kEncryptDomain = 0x96;

class Scheduler {
 public:
  explicit Scheduler(Datapath& datapath)
      : path_(datapath),
        design_(datapath.fabric.design),
        set_(*datapath.fabric.set),
        shape_(datapath.fabric.shape),
        n_(shape_.n),
        lanes_(shape_.lanes),
        narrow_word_(std::min(lanes_, kNbar)),
        hasher_(*datapath.shake_cores[datapath.fabric.hardware.hash_core]) {}

  Plan keygen() && {
    plan_.phase(Phase::Seeds);
    hash("make seedA", kSeedsSetUp, {{{{Reg::Z}}}, {{Reg::SeedA, kSeedABytes}}});
    for (int pass = 0; pass < shape_.passes; ++pass) sample_and_multiply(pass, /*keygen=*/true);

    plan_.phase(Phase::HashPk);
    const bool trails = shape_.hash_b_by_rows;
    const Region errors = shape_.late_errors ? tall(Mem::E) : Region{};
    const Hash::Input b{{},     tall(sums(/*keygen=*/true)), lanes_,
                        errors, tall(Mem::PublicKey),        trails};
    hash("hash pk", 0, {{{{Reg::SeedA}}, b}, {{Reg::Pkh, set_.secret_bytes}}},
         trails ? Order::Early : Order::InTurn)
        .background = trails;
    return std::move(plan_);
  }

  Plan encaps() && {
    if (!path_.fabric.registers.holds(Reg::Pkh, 0)) hash_pk(Reg::Pkh, Order::InTurn);
    encrypt({{}, wide(Mem::BPrime), lanes_, {}, unpadded(Mem::Ciphertext)});
    hash_ss({{}, our_c(), narrow_word_, {}, received_c()}, Reg::K);
    return std::move(plan_);
  }

  Plan decaps() && {
    decrypt();
    if (design_.rehash_pk) {
      hash_pk(Reg::Rehash, design_.overlap_hashing ? Order::Early : Order::InTurn);
    }
    encrypt({{}, unpadded(Mem::Ciphertext), lanes_});

    plan_.phase(Phase::Compare);
    plan_.add("compare C", path_.comparator, Compare{our_c(), received_c(), narrow_word_, false});
    plan_.add("compare B'", path_.comparator,
              Compare{wide(Mem::BPrime), unpadded(Mem::Ciphertext), lanes_, true});
    hash_ss({{}, received_c(), narrow_word_}, Reg::ChosenKey);
    return std::move(plan_);
  }

 private:
  void decrypt() {
    plan_.phase(Phase::Decrypt);
    const int shares = design_.masked_decrypt ? 2 : 1;
    const Region sums{Mem::Result0, 0, kNbar, shares * kNbar, shares * kNbar};
    const int word = std::min(lanes_, sums.columns);
    plan_.add("clear sums", path_.mover, Copy{{}, sums, word}).lead = kSetUp;
    plan_.add("B'S", path_.matrix,
              MultiplySmall{{Mem::Ciphertext, 0, kNbar, n_, n_}, Mem::SecretKey, shares});
    plan_.add("subtract from C", path_.codec, Subtract{received_c(), sums, word});
    plan_.add("decode", path_.codec, Decode{});
  }

  void hash_pk(Reg digest, Order order) {
    plan_.phase(Phase::HashPk);
    const Hash::Input b{{}, tall(Mem::PublicKey), kNbar};
    hash("hash pk", kSetUp, {{{{Reg::SeedA}}, b}, {{digest, set_.secret_bytes}}}, order);
  }

  // Makes B' and C. `b_prime` is how the shared secret's hash will take the ciphertext's B'.
  void encrypt(const Hash::Input& b_prime) {
    plan_.phase(Phase::Seeds);
    hash("make seedSE and k", kSeedsSetUp,
         {{{{Reg::Pkh, Reg::Message, Reg::Salt}}},
          {{Reg::SeedSE, set_.seed_se_bytes()}, {Reg::K, set_.secret_bytes}}});

    const int held = shape_.held_rows;
    for (int pass = 0; pass < shape_.passes; ++pass) {
      sample_and_multiply(pass, /*keygen=*/false);

      plan_.phase(Phase::MultiplyB);
      const int first = pass * held;
      const Region errors = shape_.late_errors ? wide(Mem::E, held, first) : Region{};
      const Region sums = small(Mem::Result0, held);
      const Region e_double = small(Mem::EDouble, held, first);
      plan_.add("copy B' out", path_.mover,
                Copy{wide(Mem::Result0, held), wide(Mem::BPrime, held, first), lanes_, errors});
      plan_.add("copy E'' in", path_.mover, Copy{e_double, sums, narrow_word_});
      plan_.add("S'B", path_.matrix,
                MultiplySmall{{secret(pass), 0, held, n_, shape_.stride}, Mem::PublicKey, 1});
      if (shape_.passes > 1)
        plan_.add("copy C out", path_.mover, Copy{sums, e_double, narrow_word_});
    }

    plan_.phase(Phase::HashSs);
    if (design_.overlap_hashing) {
      hash("hash B'", kCiphertextSetUp, {{b_prime}, {}}, Order::Early);
    } else {
      unhashed_ = {b_prime};
    }
  }

  void hash_ss(const Hash::Input& c, Reg key) {
    plan_.phase(Phase::HashSs);
    const Cycles lead = unhashed_.empty() ? 0 : kCiphertextSetUp;
    Hash task{std::move(unhashed_), {{Reg::SharedSecret, set_.secret_bytes}}};
    task.inputs.push_back(c);
    if (set_.salted) task.inputs.push_back({{Reg::Salt}});
    task.inputs.push_back({{key}});
    hash("hash ss", lead, std::move(task));
  }

  void sample_and_multiply(int pass, bool keygen) {
    // Once its core is free of A, the sampler no longer keeps the rows or the multiplier waiting.
    const bool overlap = shape_.overlap_sampling;
    const Order later = overlap && pass > 0 ? Order::Early : Order::InTurn;
    if (overlap) make_rows(pass, pass > 0 ? Order::Early : Order::Beside);
    sample(pass, keygen, later);
    if (!overlap) make_rows(pass, Order::Beside);

    plan_.phase(Phase::MultiplyA);
    if (!keygen && pass == 0) plan_.add("encode", path_.codec, Encode{}, Order::Beside);
    const bool from_zero = shape_.late_errors && (!keygen || pass == 0);
    const bool publish = keygen && shape_.hash_b_by_rows && pass + 1 == shape_.passes;
    plan_.add(keygen ? "AS" : "S'A", path_.matrix,
              MultiplyA{keygen, secret(pass), pass, from_zero, sums(keygen), publish});
  }

  // The cores take turns through all the passes, counted back from the end, so that core 0 is the
  // first to be done. It may have B' to hash, and one more core must never delay that.
  void make_rows(int pass, Order order) {
    plan_.phase(Phase::MultiplyA);
    const int rows_left = (shape_.passes - pass) * n_;
    for (int i = 0; i < shape_.row_makers; ++i) {
      Core* core = path_.cipher_cores.get();
      if (shape_.maker == Maker::Shake) core = path_.shake_cores[i].get();
      const int first_row = (rows_left + i) % shape_.row_makers;
      Step& step = plan_.add("make rows of A", *path_.distributors[i],
                             MakeRows{core, pass, first_row, shape_.row_makers}, order);
      step.lead = kRowsSetUp;
      step.background = true;
    }
  }

  // The stream is S, then the errors. No core keeps its state from pass to pass: each starts the
  // stream again and passes over the rows that are spent. The first goes on to the errors.
  void sample(int pass, bool keygen, Order order) {
    plan_.phase(Phase::Sample);
    const int held = shape_.held_rows;
    const int word = shape_.sampler_lanes;
    const auto skip = [&](int rows) { return Sample::Part{flat(Mem::None, rows * n_), word}; };

    std::vector<Sample::Part> parts;
    if (pass > 0) parts.push_back(skip(pass * held));
    parts.push_back({wide(secret(pass), held), word,
                     keygen ? unpadded(Mem::SecretKey, held, pass * held) : Region{}});

    std::vector<Sample::Part> errors;
    if (pass == 0) {
      const auto place = [&](Mem ram) { return keygen ? tall(ram) : wide(ram); };
      if (held < kNbar) errors.push_back(skip(kNbar - held));
      errors.push_back({place(Mem::E), word, shape_.late_errors ? Region{} : place(sums(keygen))});
      if (!keygen) errors.push_back({small(Mem::EDouble, kNbar), std::min(word, kNbar)});
    }

    const int length = pass > 0 ? (pass + 1) * held * n_ : kNbar * (2 * n_ + (keygen ? 0 : kNbar));
    const std::uint8_t domain = keygen ? kKeygenDomain : kEncryptDomain;
    Unit& distributor = *path_.distributors[path_.fabric.hardware.sampler_distributor];
    plan_.add("sample S", distributor, Sample{&hasher_, domain, length, parts}, order);
    if (errors.empty()) return;
    plan_.add("sample errors", distributor, Sample{&hasher_, domain, 0, errors},
              shape_.overlap_sampling ? Order::Early : Order::InTurn);
  }

  Step& hash(const char* name, Cycles lead, Hash task, Order order = Order::InTurn) {
    Step& step = plan_.add(name, hasher_, std::move(task), order);
    step.lead = lead;
    return step;
  }

  // The result RAM holds only one pass's sums and has no port to spare, so key generation then
  // makes B in the B' memory, for which it has no other use.
  Mem sums(bool keygen) const {
    return keygen && (shape_.passes > 1 || shape_.hash_b_by_rows) ? Mem::BPrime : Mem::Result0;
  }
  Mem secret(int pass) const { return Mem::S0 + (shape_.overlap_sampling ? pass % 2 : 0); }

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
  Region rows_of(Mem ram, int rows, int first, int stride) const {
    if (shape_.stride == n_) return flat(ram, rows * n_, first * n_);
    return {ram, first * stride, rows, n_, stride};
  }

  // Rows of an 8 x 8 matrix.
  static Region small(Mem ram, int rows, int first = 0) {
    return {ram, first * kNbar, rows, kNbar, kNbar};
  }
  Region our_c() const { return small(shape_.passes > 1 ? Mem::EDouble : Mem::Result0, kNbar); }
  Region received_c() const { return small(Mem::Ciphertext, kNbar, n_); }

  Datapath& path_;
  const Design& design_;
  const ParameterSet& set_;
  const Shape& shape_;
  int n_, lanes_, narrow_word_;
  ShakeCore& hasher_;
  Plan plan_;
  std::vector<Hash::Input> unhashed_;
};

}  // namespace

Plan schedule(Datapath& datapath, Operation operation) {
  if (operation == Operation::Keygen) return Scheduler(datapath).keygen();
  if (operation == Operation::Encaps) return Scheduler(datapath).encaps();
  return Scheduler(datapath).decaps();
}

}  // namespace frodosim
