// Philox4x64-10 (Salmon et al. 2011). It uses no library, so that a GPU compiler takes it
// unchanged.
#pragma once

namespace inlier::sampling {

using Word = unsigned long;
static_assert(sizeof(Word) == 8);

class Philox {
 public:
  Philox(Word first_key, Word second_key, Word stream)
      : first_key_(first_key), second_key_(second_key), stream_(stream) {}

  Word operator()() {
    if (next_ == block_size) refill();
    return block_[next_++];
  }

  /// Strictly between 0 and 1.
  double uniform() {
    return (static_cast<double>(static_cast<long long>((*this)() >> 12U)) + 0.5) * 0x1p-52;
  }

 private:
  static constexpr Word block_size = 4;

  // Copied into each caller, it would add half to the time that a GPU compiler takes.
  __attribute__((noinline)) void refill() {
    Word a = ++blocks_;
    Word b = stream_;
    Word c = 0;
    Word d = 0;
    for (Word round = 0; round < 10; ++round) {
      const __uint128_t first = __uint128_t{0xD2E7470EE14C6C93} * a;
      const __uint128_t second = __uint128_t{0xCA5A826395121157} * c;
      a = static_cast<Word>(second >> 64U) ^ b ^ (first_key_ + round * 0x9E3779B97F4A7C15);
      b = static_cast<Word>(second);
      c = static_cast<Word>(first >> 64U) ^ d ^ (second_key_ + round * 0xBB67AE8584CAA73B);
      d = static_cast<Word>(first);
    }
    block_[0] = a;
    block_[1] = b;
    block_[2] = c;
    block_[3] = d;
    next_ = 0;
  }

  Word first_key_;
  Word second_key_;
  Word stream_;
  Word blocks_ = 0;
  Word block_[block_size]{};  // NOLINT(modernize-avoid-c-arrays)
  Word next_ = block_size;
};

}  // namespace inlier::sampling
