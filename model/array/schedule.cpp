#include "array/schedule.hpp"

#include <utility>

#include "array/planner.hpp"

namespace frodosim::array {
namespace {

constexpr Matrix kX{Matrix::Place::X};
constexpr Matrix kXByColumns{Matrix::Place::X, true};
constexpr Matrix kC{Matrix::Place::C};
constexpr Matrix kCByColumns{Matrix::Place::C, true};
constexpr Matrix kSecret{Matrix::Place::S};
constexpr Coding kPacked = Coding::Packed;
constexpr Coding kSampled = Coding::Sampled;
constexpr Coding kMessage = Coding::Message;
constexpr int kSmall = kNbar * kNbar;

class Scheduler {
 public:
  Scheduler(const ParameterSet& set, Unit& mover, Unit& stages)
      : plan_(mover, stages),
        set_(set),
        large_(kNbar * set.n),
        short_(set.secret_bytes),
        salt_(set.salt_bytes()),
        c2_(set.packed_bytes(kSmall)),
        c2_in_ct_(set.packed_bytes(large_)),
        s_in_sk_(short_ + set.pk_bytes()),
        pkh_in_sk_(s_in_sk_ + 2 * large_) {}

  // B = AS + E, and pkh = SHAKE(seedA || B).
  Plan keygen() && {
    const int seed_se = set_.seed_se_bytes();
    plan_.phase(Phase::Seeds);
    plan_.string("load s", short_).in(Item::Randomness, 0).keep(kStringS);

    plan_.phase(Phase::Sample);
    plan_.string("hash seedSE", seed_se).in(Item::Randomness, short_).begin_hash(kKeygenDomain);
    plan_.matrix("sample S", large_).pad().squeeze(kSampled).into(kSecret).out(Item::Sk, s_in_sk_);
    plan_.matrix("sample E", large_).squeeze(kSampled).into(kXByColumns);

    plan_.phase(Phase::Seeds);
    plan_.string("hash z", kSeedABytes).in(Item::Randomness, short_ + seed_se).begin_hash();
    plan_.string("make seedA", kSeedABytes).digest().keep(kSeedA).seed_the_rows();

    plan_.phase(Phase::MultiplyA);
    plan_.multiply("AS", Product::AS);

    plan_.phase(Phase::HashPk);
    plan_.string("store s", short_).from(kStringS).out(Item::Sk, 0);
    plan_.string("store seedA", kSeedABytes).from(kSeedA).out(Item::Sk, short_);
    plan_.matrix("store B", large_)
        .read(kXByColumns)
        .as(kPacked)
        .out(Item::Sk, short_ + kSeedABytes);
    plan_.string("hash seedA", kSeedABytes).from(kSeedA).begin_hash().out(Item::Pk, 0);
    plan_.matrix("hash B", large_).read(kXByColumns).as(kPacked).hash().out(Item::Pk, kSeedABytes);
    plan_.string("make pkh", short_).digest().out(Item::Sk, pkh_in_sk_);
    return std::move(plan_).finish();
  }

  // B is used before E' takes its place. Then B' = S'A + E', and C = S'B + E'' + Encode(u).
  Plan encaps() && {
    plan_.phase(Phase::HashPk);
    plan_.string("load seedA", kSeedABytes).in(Item::Pk, 0).begin_hash().seed_the_rows();
    plan_.matrix("load B", large_)
        .in(Item::Pk, kSeedABytes, kPacked)
        .into(kXByColumns)
        .as(kPacked)
        .hash();
    plan_.string("make pkh", short_).digest().keep(kPkh);

    plan_.phase(Phase::Seeds);
    plan_.string("hash pkh", short_).from(kPkh).begin_hash();
    plan_.string("load u", short_).in(Item::Randomness, 0).keep(kU).hash();
    if (set_.salted)
      plan_.string("load salt", salt_).in(Item::Randomness, short_).keep(kSalt).hash();
    make_seeds();
    sample_secret();

    plan_.phase(Phase::MultiplyB);
    plan_.multiply("S'B", Product::Small);

    plan_.phase(Phase::Sample);
    plan_.matrix("sample E'", large_).squeeze(kSampled).into(kX);
    plan_.matrix("sample E''", kSmall).squeeze(kSampled).plus(kC).into(kC);
    plan_.matrix("encode", kSmall).from(kU, kMessage).plus(kC).into(kC);

    plan_.phase(Phase::MultiplyA);
    plan_.multiply("S'A", Product::SA);

    plan_.phase(Phase::HashSs);
    plan_.matrix("hash B'", large_).read(kX).as(kPacked).begin_hash().out(Item::Ct, 0);
    plan_.matrix("hash C", kSmall).read(kC).as(kPacked).hash().out(Item::Ct, c2_in_ct_);
    if (set_.salted)
      plan_.string("hash salt", salt_).from(kSalt).hash().out(Item::Ct, c2_in_ct_ + c2_);
    plan_.string("hash k", short_).from(kK).hash();
    plan_.string("make ss", short_).digest().out(Item::Ss, 0);
    return std::move(plan_).finish();
  }

  // Both secrets are made while the ciphertext is at hand. The new encryption is then made on top
  // of its negative, and must come to zero.
  Plan decaps() && {
    decrypt();

    plan_.phase(Phase::Seeds);
    plan_.string("load pkh", short_).in(Item::Sk, pkh_in_sk_).begin_hash();
    plan_.string("hash u", short_).from(kU).hash();
    if (set_.salted) plan_.string("hash salt", salt_).from(kSalt).hash();
    make_seeds();

    plan_.phase(Phase::HashSs);
    plan_.matrix("hash B'", large_).read(kX).as(kPacked).begin_hash();
    plan_.string("hash C", c2_).from(kC2).hash();
    if (set_.salted) plan_.string("hash salt", salt_).from(kSalt).hash();
    plan_.string("hash k", short_).from(kK).hash();
    plan_.string("make ss to accept", short_).digest().keep(kAccepted);

    sample_secret();
    plan_.matrix("sample E'", large_).squeeze(kSampled).minus(kX).into(kX);
    plan_.matrix("unpack C", kSmall).from(kC2, kPacked).into(kC);
    plan_.matrix("sample E''", kSmall).squeeze(kSampled).minus(kC).into(kC);
    plan_.matrix("encode", kSmall).from(kU, kMessage).plus(kC).as(kPacked).keep(kC2);

    plan_.phase(Phase::MultiplyA);
    plan_.string("load seedA", kSeedABytes).in(Item::Sk, short_).seed_the_rows();
    plan_.multiply("S'A", Product::SA);

    plan_.phase(Phase::Compare);
    plan_.matrix("compare B', load B", large_)
        .in(Item::Sk, short_ + kSeedABytes, kPacked)
        .into(kXByColumns)
        .test_for_zero();

    plan_.phase(Phase::MultiplyB);
    plan_.multiply("S'B", Product::Small);

    plan_.phase(Phase::Compare);
    plan_.matrix("finish C", kSmall).from(kC2, kPacked).plus(kC).into(kC);
    plan_.matrix("compare C", kSmall).read(kC).test_for_zero();
    plan_.string("fetch ss to accept", short_).from(kAccepted).into(kC);
    plan_.string("choose ss", short_).from(kRejected).if_rejected_else(kC).out(Item::Ss, 0);
    return std::move(plan_).finish();
  }

 private:
  using Item = HostItem;

  // u = Decode(C - B'S), and on the way the secret for a rejection, SHAKE(ct || s).
  void decrypt() {
    plan_.phase(Phase::Decrypt);
    plan_.matrix("load B'", large_).in(Item::Ct, 0, kPacked).into(kX).as(kPacked).begin_hash();
    plan_.string("load C", c2_).in(Item::Ct, c2_in_ct_).keep(kC2).hash();
    if (set_.salted)
      plan_.string("load salt", salt_).in(Item::Ct, c2_in_ct_ + c2_).keep(kSalt).hash();
    plan_.string("load s", short_).in(Item::Sk, 0).hash();
    plan_.string("make ss to reject", short_).digest().keep(kRejected);
    plan_.matrix("load S", large_).in(Item::Sk, s_in_sk_).into(kSecret);
    plan_.multiply("B'S", Product::Small);
    plan_.matrix("decode", kSmall).from(kC2, kPacked).minus(kCByColumns).as(kMessage).keep(kU);
  }

  void make_seeds() {
    plan_.string("make seedSE", set_.seed_se_bytes()).digest().keep(kSeedSE);
    plan_.string("make k", short_).squeeze().keep(kK);
  }

  void sample_secret() {
    plan_.phase(Phase::Sample);
    plan_.string("hash seedSE", set_.seed_se_bytes()).from(kSeedSE).begin_hash(kEncryptDomain);
    plan_.matrix("sample S", large_).pad().squeeze(kSampled).into(kSecret);
  }

  Planner plan_;
  const ParameterSet& set_;
  int large_;                           // the elements of an 8 x n matrix
  int short_, salt_, c2_;               // bytes; s, u, k, pkh and ss are short
  int c2_in_ct_, s_in_sk_, pkh_in_sk_;  // first bytes
};

}  // namespace

Plan schedule(const ParameterSet& set, Operation operation, Unit& mover, Unit& stages) {
  Scheduler scheduler(set, mover, stages);
  if (operation == Operation::Keygen) return std::move(scheduler).keygen();
  if (operation == Operation::Encaps) return std::move(scheduler).encaps();
  return std::move(scheduler).decaps();
}

}  // namespace frodosim::array
