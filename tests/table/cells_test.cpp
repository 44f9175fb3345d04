#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <ctime>
#include <random>

#include "table/table_helpers.hpp"

namespace inlier::test {
namespace {

Table column_of(const std::vector<std::string>& cells, const ReadOptions& options = {}) {
  std::string text = "n\tv\n";
  for (const std::string& cell : cells) text.append("1\t").append(cell).append("\n");
  return table_of(text, options);
}

std::vector<double> numbers(const std::vector<std::string>& cells,
                            const ReadOptions& options = {}) {
  return column_of(cells, options).column(1).numbers;
}

std::string doubt(const std::vector<std::string>& cells) {
  return error_of([&] { static_cast<void>(column_of(cells).stray_cells()); });
}

TEST(Cells, TheColumnSettlesCommasAndPoints) {
  EXPECT_THAT(numbers({"1,234", "2,5"}), ElementsAre(1.234, 2.5));
  EXPECT_THAT(numbers({"1,234", "0,125"}), ElementsAre(1.234, 0.125));
  EXPECT_THAT(numbers({"1,234", "2.5"}), ElementsAre(1234, 2.5));
  EXPECT_THAT(numbers({"1,234", "1,234,567"}), ElementsAre(1234, 1234567));
  EXPECT_THAT(numbers({"1.234", "-1.234,5"}), ElementsAre(1234, -1234.5));
  EXPECT_THAT(numbers({"1.234", "2.345"}), ElementsAre(1.234, 2.345));
  EXPECT_THAT(numbers({"1 234,5", "1\u202F000", "1,5E−3"}), ElementsAre(1234.5, 1000, 0.0015));
  EXPECT_THAT(numbers({"1'234.5", "–2"}), ElementsAre(1234.5, -2));
}

TEST(Cells, ADoubtNamesTheCellAndTheOption) {
  EXPECT_THAT(doubt({"7", "1,234"}),
              AllOf(HasSubstr("line 3"), HasSubstr("'1,234'"), HasSubstr("--decimal")));
  EXPECT_THAT(numbers({"7", "1,234"}, {.decimal = Decimal::point}), ElementsAre(7, 1234));
  EXPECT_THAT(numbers({"7", "1,234"}, {.decimal = Decimal::comma}), ElementsAre(7, 1.234));
  EXPECT_THAT(error_of([] { static_cast<void>(table_of("x;y\n0,5;1.234\n").stray_cells()); }),
              HasSubstr("'1.234' is ambiguous"));
  EXPECT_THAT(column_of({"1.5", "2.5", "3,5"}).stray_cells(), ElementsAre(HasSubstr("line 4")));
  EXPECT_THAT(doubt({"03/04/2020", "05/04/2020"}),
              AllOf(HasSubstr("line 2"), HasSubstr("--dates dmy or --dates mdy")));
  EXPECT_THAT(numbers({"02/01/1970"}, {.dates = DateOrder::dmy}), ElementsAre(1));
  EXPECT_THAT(numbers({"02/01/1970"}, {.dates = DateOrder::mdy}), ElementsAre(31));
  EXPECT_THAT(numbers({"02/01/1970", "13/01/1970"}), ElementsAre(1, 12));
  EXPECT_THAT(numbers({"02/01/1970", "1/13/1970"}), ElementsAre(31, 12));
}

TEST(Cells, EverySpellingOfAnInstantIsOneNumber) {
  // The Unix time 1585137600.
  for (const std::string cell :
       {"2020-03-25T12:00:00", "2020-03-25 12:00", "2020-03-25T12:00:00.000Z",
        "2020/3/25 12:00 UTC", "2020-03-25T17:30:00+05:30", "25.03.2020 12:00",
        "3/25/2020 12:00 PM", "25 Mar 2020 12:00", "March 25, 2020 12:00", "25-MAR-20 12:00",
        "Wed, 25 Mar 2020 07:00:00 -0500"}) {
    const Table table = column_of({cell});
    EXPECT_THAT(table.column(1).numbers, ElementsAre(1585137600.0 / 86400)) << cell;
    EXPECT_EQ(table.column(1).unit, "days since 1970-01-01");
    EXPECT_EQ(table.column(1).label(0), "2020-03-25T12:00:00");
  }
  EXPECT_THAT(numbers({"06:00", "6:00:00 pm"}), ElementsAre(0.25, 0.75));
  EXPECT_THAT(column_of({"2021-02-27", "2021-02-28", "2021-02-29"}).stray_cells(),
              ElementsAre(HasSubstr("not a date")));
  EXPECT_THAT(column_of({"2021-02-27", "2021-02-28", "44255"}).stray_cells(),
              ElementsAre(HasSubstr("not a date")));
}

TEST(Cells, DatesAgreeWithTheCLibrary) {
  std::mt19937_64 random(5);
  std::vector<std::string> cells;
  std::vector<double> days;
  for (int i = 0; i < 2000; ++i) {
    const auto seconds = static_cast<std::time_t>(random() % 9'000'000'000) - 4'000'000'000;
    std::tm parts{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    cells.emplace_back(text.data());
    days.push_back(static_cast<double>(seconds) / 86400);
  }
  EXPECT_EQ(numbers(cells), days);
  EXPECT_EQ(labels(column_of(cells).column(1)), cells);
}

TEST(Cells, AnyDoubleReadsBackExactly) {
  std::mt19937_64 random(6);
  std::vector<std::string> points;
  std::vector<double> values;
  while (values.size() < 5000) {
    const auto value = std::bit_cast<double>(random());
    if (std::isnormal(value)) points.push_back(fmt::format("{}", values.emplace_back(value)));
  }
  EXPECT_EQ(numbers(points), values);
  for (std::string& cell : points) std::ranges::replace(cell, '.', ',');
  EXPECT_EQ(numbers(points), values);
}

TEST(Cells, TheOrderOfTheRowsChangesNoMeaning) {
  EXPECT_THAT(numbers({"1.5", "1.234"}, {.decimal = Decimal::comma}), ElementsAre(1.5, 1234));
  EXPECT_THAT(numbers({"1.234", "1.5"}, {.decimal = Decimal::comma}), ElementsAre(1234, 1.5));
  EXPECT_THAT(column_of({"1/13/2020", "14/1/2020"}).stray_cells(),
              ElementsAre(HasSubstr("another order")));
}

TEST(Cells, AMarkForMissingMatchesJustItself) {
  const Table table =
      column_of({"5853498713190525696", "5853498713190525697", "-99.90000152587891"},
                {.missing = {"5853498713190525696", "-99.9"}});
  EXPECT_THAT(labels(table.column(1)), ElementsAre("", "5853498713190525697", ""));
}

TEST(Cells, LabelsStayLabels) {
  const std::vector<std::string> cells = {"1D3", "2011-12", "2012-13", "A", "1.2.10", "..."};
  EXPECT_EQ(labels(column_of(cells).column(1)), cells);
  EXPECT_EQ(column_of({"Café", "Cafe\u0301"}).column(1).words.size(), 1);
  EXPECT_EQ(column_of({"TRUE", "true", "False"}).column(1).words.size(), 2);
}

}  // namespace
}  // namespace inlier::test
