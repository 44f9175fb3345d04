#include "support/crowd.hpp"

#include <chrono>
#include <numeric>
#include <thread>

#include "helpers.hpp"

namespace inlier::test {
namespace {

/// Items that each wait twice for another thread, some far longer than others.
struct Waits {
  void run(std::size_t window, const std::function<void(std::size_t)>& each) {
    std::vector<std::size_t> items(window);
    std::size_t next = 0;
    crowd.pipeline(
        window, [&](std::size_t slot) { return (items[slot] = next++) < 200; },
        [&](std::size_t slot) {
          const Crowd::Claim claim(crowd, bytes);
          most_at_once = std::max<int>(most_at_once, ++at_once);
          wait(items[slot] % 7);
          each(items[slot]);
          wait(0);
          --at_once;
        },
        [&](std::size_t slot) { given.push_back(items[slot]); });
  }

  void wait(std::size_t milliseconds) {
    Crowd::Waiter waiter;
    const std::jthread device([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
      crowd.recall(std::array{&waiter});
    });
    crowd.stand_aside(waiter);
  }

  Workers workers;
  Crowd crowd{workers};
  std::size_t bytes = 0;
  std::atomic<int> at_once = 0;
  std::atomic<int> most_at_once = 0;
  std::vector<std::size_t> given;
};

TEST(Crowd, OverlapsWaitsWithinItsWindowAndKeepsTheOrder) {
  for (const int threads : {1, 2}) {
    Waits waits{Workers(threads)};
    waits.run(16, [](std::size_t) {});
    std::vector<std::size_t> expected(200);
    std::ranges::iota(expected, 0);
    EXPECT_EQ(waits.given, expected);
    EXPECT_THAT(waits.most_at_once.load(), AllOf(::testing::Gt(threads), ::testing::Le(16)));
  }
}

TEST(Crowd, BeginsFewItemsIfTheyAreLarge) {
  Waits waits{.workers = Workers(1), .bytes = std::size_t{1} << 30U};
  waits.run(16, [](std::size_t) {});
  EXPECT_EQ(waits.given.size(), 200);
  EXPECT_EQ(waits.most_at_once, 2);
}

TEST(Crowd, AFailureEndsItOnceTheOthersAreDone) {
  Waits waits{Workers(2)};
  const auto fail = [](std::size_t item) {
    if (item == 50) throw Error("fifty");
  };
  EXPECT_EQ(error_of([&] { waits.run(16, fail); }), "fifty");
  EXPECT_EQ(waits.given.size(), 50);
  EXPECT_EQ(waits.at_once, 1);
}

}  // namespace
}  // namespace inlier::test
