// Tables from a program's arrays.
#include <array>
#include <cmath>

#include "helpers.hpp"

namespace inlier::test {
namespace {

constexpr std::array three_numbers = {1.5, -999.0, 3.0};
constexpr std::array<std::int64_t, 3> wholes = {1, 2, (1LL << 60) + 1};
constexpr std::array truths = {true, false, false};
constexpr std::array<std::string_view, 3> words = {"north", "NA", "south"};

Table table_from(const std::vector<std::string>& names, const std::vector<Array>& arrays,
                 const ReadOptions& options = {}) {
  return Table::from_arrays(names, [&](std::size_t i) { return arrays.at(i); }, options);
}

TEST(Arrays, GiveTheTableThatAFileWould) {
  const Table given = table_from({"flux (mJy)", "id", "ok", "site", "day", "masked"},
                                 {{three_numbers},
                                  {wholes},
                                  {truths},
                                  {words},
                                  {.cells = three_numbers, .dates = true},
                                  {.cells = wholes, .missing = truths, .unit = "s"}},
                                 {.missing = {"-999"}});
  const Table read = table_of(
      "flux (mJy),id,ok,site,day,masked (s)\n1.5,1,true,north,1970-01-02T12:00,\n"
      ",2,false,NA,,2\n3,1152921504606846977,false,south,1970-01-04,1152921504606846977\n");
  for (std::size_t i = 0; i < read.columns(); ++i) {
    EXPECT_EQ(given.column(i).type, read.column(i).type) << i;
    EXPECT_EQ(given.column(i).unit, read.column(i).unit) << i;
    for (std::size_t row = 0; row < 3; ++row) {
      EXPECT_EQ(given.column(i).label(row), read.column(i).label(row)) << i;
    }
  }
}

TEST(Arrays, AreAskedForOnlyIfWanted) {
  const Table table =
      table_from({"y", "e_y", "absent"}, {{three_numbers}, {three_numbers}}, {.only = {{"y"}}});
  EXPECT_EQ(table.columns(), 2);
}

TEST(Arrays, OfUnequalLengthsAreRefused) {
  const auto shorter = std::span(three_numbers).first(2);
  EXPECT_EQ(error_of([&] { table_from({"x", "y"}, {{three_numbers}, {shorter}}); }),
            "column 'y' has 2 rows, but column 'x' has 3");
  EXPECT_THAT(error_of([&] { table_from({"x"}, {{.cells = shorter, .missing = truths}}); }),
              HasSubstr("its mask has 3"));
}

}  // namespace
}  // namespace inlier::test
