#define ZLIB_CONST
#include <zlib.h>

#include <cmath>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "table/table_helpers.hpp"

namespace inlier::test {
namespace {

using Json = nlohmann::json;

std::filesystem::path file(const std::string& name) {
  return in_project("tests/table/files") / name;
}

std::string gzipped(const std::string& text) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

std::string votable(const std::string& tables) {
  return "<?xml version='1.0'?><VOTABLE><RESOURCE>" + tables + "</RESOURCE></VOTABLE>";
}

const std::vector<std::string> line_files = {
    "line.ecsv", "line.fits",       "line_ascii.fits",  "line.tbl",     "line.rdb",
    "line.xlsx", "line_binary.vot", "line_binary2.vot", "line_mrt.txt", "line_tabledata.vot"};

TEST(Formats, TheLineExampleFitsTheSameInEach) {
  const Model model = line_model("global");
  const double slope = fit(line_table(), model).parameters().front().mean;
  for (const std::string& name : line_files) {
    SCOPED_TRACE(name);
    const std::string bytes = contents(file(name));
    for (const Table& table :
         {Table::read(file(name)), table_of(bytes), table_of(gzipped(bytes))}) {
      EXPECT_THAT(table.notes(), ElementsAre());
      EXPECT_EQ(table.column(table.columns() - 1).numbers, line_table().column(2).numbers);
    }
    EXPECT_EQ(
        fit(Table::read(file(name), {.only = model.names()}), model).parameters().front().mean,
        slope);
  }
}

TEST(Formats, KeepIdentifiersNullsAndUnits) {
  for (const std::string name : {"kinds.ecsv", "kinds.fits", "kinds_binary.vot",
                                 "kinds_binary2.vot", "kinds_tabledata.vot"}) {
    SCOPED_TRACE(name);
    const Table table = Table::read(file(name));
    EXPECT_THAT(labels(table.column(0)),
                ElementsAre("5937083312263887616", "5937083312263887617", "-5937083312263887618"));
    EXPECT_THAT(labels(table.column(1)), ElementsAre("-3", "", "12"));
    EXPECT_THAT(labels(table.column(2)), ElementsAre("0.5", "", "-2.25"));
    EXPECT_EQ(table.column(2).unit, "mJy");
    EXPECT_THAT(table.column(3).numbers, ElementsAre(1, 0, 1));
    EXPECT_THAT(labels(table.column(4)), ElementsAre("NGC 1", "a,b", "=1+1"));
  }
  EXPECT_THAT(labels(Table::read(file("kinds_masks.ecsv"), {.only = {{"flux"}}}).column(0)),
              ElementsAre("0.5", "", "-2.25"));
}

TEST(Formats, FitsChoosesATableAndOpensVectors) {
  const Table first = Table::read(file("several.fits"));
  EXPECT_THAT(names(first), ElementsAre("level", "aperture_1", "aperture_2", "flag", "scaled"));
  EXPECT_THAT(first.column(3).numbers, ElementsAre(0, 1));
  EXPECT_THAT(labels(first.column(4)), ElementsAre("", "1.5"));
  EXPECT_THAT(first.column(0).numbers, ElementsAre(1, 65535));
  EXPECT_THAT(first.column(2).numbers, ElementsAre(2, HUGE_VAL));
  EXPECT_THAT(first.notes(), ElementsAre(HasSubstr("2 (PHOT), 3 (SPECTRUM)"), HasSubstr("trace")));
  for (const std::string hdu : {"3", "spectrum"}) {
    EXPECT_EQ(Table::read(file("several.fits"), {.hdu = hdu}).column(0).numbers.at(99), 99);
  }
  EXPECT_THAT(read_error(contents(file("several.fits")), {.hdu = "1"}), HasSubstr("not a table"));
  const Scratch scratch;
  scratch.write("a.fits[1][x > 5]", contents(file("line.fits")));
  EXPECT_EQ(Table::read(scratch / "a.fits[1][x > 5]").rows(), 20);
}

TEST(Formats, AWorkbookIsReadAsItLooks) {
  for (const std::string name : {"book.xlsx", "book_1904.xlsx"}) {
    const Table table = Table::read(file(name));
    ASSERT_THAT(names(table), ElementsAre("when", "clock", "T (°C)", "ok", "site"));
    EXPECT_EQ(table.column(0).label(2), "2020-03-06T06:00:00");
    EXPECT_EQ(table.column(1).label(0), "12:30:00");
    EXPECT_THAT(table.column(2).numbers, ElementsAre(1.234, 2.5, -3));
    EXPECT_THAT(table.column(3).numbers, ElementsAre(1, 0, 1));
    EXPECT_THAT(labels(table.column(4)), ElementsAre("a, \"b\"", "", ""));
    EXPECT_THAT(table.place(0), HasSubstr("line 5"));
    EXPECT_THAT(table.notes(), ElementsAre(HasSubstr("This is 2 (Readings)"), HasSubstr("Mean")));
  }
  EXPECT_THAT(read_error(contents(file("book.xlsx")), {.sheet = "Data"}),
              HasSubstr("1 (About), 2 (Readings)"));
  EXPECT_THAT(Table::read(file("uncalculated.xlsx")).stray_cells(),
              ElementsAre(HasSubstr("'=B2*2'")));
}

TEST(Formats, FixedColumnsMayTouchOrBeBlank) {
  const std::string rule = std::string(60, '-') + "\n";
  const std::string description = "Byte-by-byte Description of file: a.dat table*.dat\n" + rule +
                                  "   Bytes Format Units   Label   Explanations\n" + rule +
                                  "   1-  3  A3    ---     Name    Its name, as in\n"
                                  "                                 2 A1 tables\n"
                                  "       4  I1    ---     N       ? A count\n"
                                  "   5-  9  F5.1  km/s    V       [-9/9]?=-99.9 Speed\n" +
                                  rule;
  const std::string rows = "A 17 -1.5\nB2  -99.9\n";
  const Scratch scratch;
  scratch.write("ReadMe", description + "\n" + std::string(60, '=') + "\n(End)\n");
  scratch.write("table2.dat.gz", gzipped(rows));
  for (const Table& table :
       {table_of(description + rows), Table::read(scratch / "table2.dat.gz")}) {
    EXPECT_THAT(labels(table.column(0)), ElementsAre("A 1", "B2"));
    EXPECT_THAT(labels(table.column(1)), ElementsAre("7", ""));
    EXPECT_THAT(labels(table.column(2)), ElementsAre("-1.5", ""));
    EXPECT_EQ(table.column(2).unit, "km/s");
  }
  EXPECT_THAT(error_of([&] { Table::read(scratch / "ReadMe"); }), HasSubstr("no rows"));
  const std::string ipac = "\\a = 1\n|  x |   y |\n| int|float|\n|    |    m|\n|    |   -9|\n";
  EXPECT_THAT(labels(table_of(ipac + "   1     -9\n   2    1.5\n").column(1)),
              ElementsAre("", "1.5"));
  EXPECT_THAT(read_error(ipac + "   1 -12345\n"), HasSubstr("line 6, column 1"));
}

TEST(Formats, SExtractorNumbersItsColumns) {
  const Table table = table_of(
      "#   1 NUMBER  Running number\n#   2 FLUX_APER  Flux [count]\n#   4 FLAGS\n 1 2.5 3.5 0\n");
  EXPECT_THAT(names(table), ElementsAre("NUMBER", "FLUX_APER", "FLUX_APER_1", "FLAGS"));
  EXPECT_EQ(table.column(2).unit, "count");
}

TEST(Formats, AVoTableReadsNothingElse) {
  const auto table = [](const std::string& name, const std::string& data) {
    return "<TABLE name='" + name + "'><FIELD name='y' datatype='int'/><DATA>" + data +
           "</DATA></TABLE>";
  };
  const std::string two =
      votable(table("a", "<TABLEDATA><TR><TD>0x1F</TD></TR></TABLEDATA>") +
              table("b", "<BINARY><STREAM encoding='base64'>/////g==</STREAM></BINARY>"));
  EXPECT_THAT(table_of(two).column(0).numbers, ElementsAre(31));
  EXPECT_THAT(table_of(two, {.hdu = "b"}).column(0).numbers, ElementsAre(-2));
  EXPECT_THAT(read_error(votable(table("a", "<BINARY><STREAM href='rows.bin'/></BINARY>"))),
              HasSubstr("another file"));
  EXPECT_THAT(
      read_error(votable(table("a", "<BINARY><STREAM encoding='base64'>AAAA</STREAM></BINARY>"))),
      HasSubstr("row 1: the stream ends"));
  EXPECT_THAT(read_error(votable(table("a", "<TABLEDATA><TR><TD/><TD/></TR></TABLEDATA>"))),
              HasSubstr("row 1: 2 cells"));
  EXPECT_THAT(read_error("<!DOCTYPE VOTABLE [<!ENTITY a 'b'>]><VOTABLE>&a;</VOTABLE>"),
              HasSubstr("entities"));
  EXPECT_THAT(read_error(votable(repeated("<RESOURCE>", 1000))), HasSubstr("limit of 200"));
}

TEST(Formats, OtherEncodingsMustBeNamed) {
  const std::string latin = "site,y\nK\xF6ln,1\n";
  EXPECT_THAT(read_error(latin), AllOf(HasSubstr("line 2"), HasSubstr("--encoding")));
  EXPECT_EQ(table_of(latin, {.encoding = "latin1"}).column(0).label(0), "Köln");
  EXPECT_EQ(table_of(latin, {.only = {{"y"}}}).rows(), 1);
  const std::string wide(
      "\xFF\xFEy\0\n\0"
      "7\0\n\0",
      10);
  EXPECT_THAT(read_error(wide), HasSubstr("--encoding utf-16"));
  EXPECT_THAT(table_of(wide, {.encoding = "UTF-16"}).column(0).numbers, ElementsAre(7));
  EXPECT_THAT(read_error(latin, {.encoding = "ascii"}), HasSubstr("line 2"));
  EXPECT_THAT(read_error(latin, {.encoding = "klingon"}), HasSubstr("not known"));
}

TEST(Formats, GzipIsCheckedAndLimited) {
  EXPECT_EQ(table_of(gzipped("y\n1\n") + gzipped("2\n")).rows(), 2);
  std::string packed = gzipped("y\n1\n2\n");
  EXPECT_THAT(read_error(packed.substr(0, packed.size() - 3)), HasSubstr("cut short"));
  packed[packed.size() - 6] ^= 1;
  EXPECT_THAT(read_error(packed), HasSubstr("damaged"));
  const std::string filler = gzipped(repeated("#" + std::string(1 << 20, ' ') + "\n", 4));
  EXPECT_THAT(read_error(gzipped(repeated("1,2\n", 200)) + repeated(filler, 100)),
              HasSubstr("expands to more than"));
  EXPECT_THAT(read_error("\xD0\xCF\x11\xE0"), HasSubstr("Save it as xlsx"));
  EXPECT_THAT(read_error("<!DOCTYPE html>\n<p>1</p>"), HasSubstr("web page"));
}

TEST(Formats, ADamagedSizeOfAFitsTableIsNamed) {
  const Scratch scratch;
  for (const std::string name : {"line.fits", "line_ascii.fits"}) {
    for (const std::string size : {"NAXIS1", "NAXIS2"}) {
      for (const std::string value : {"= -20", "= 2x0", "= 99999999999999999999", "=", "  20"}) {
        std::string bytes = contents(file(name));
        bytes.replace(bytes.find(size + "  ="), 30,
                      (size + "  ").append(value).append(22 - value.size(), ' '));
        scratch.write("bad.fits", bytes);
        const auto names_it = HasSubstr(size + " of HDU 1 is not a count");
        EXPECT_THAT(read_error(bytes), names_it) << value;
        EXPECT_THAT(error_of([&] { Table::read(scratch / "bad.fits"); }), names_it) << value;
      }
    }
  }
}

TEST(Formats, ACutContainerIsRefusedAndDamageIsSurvived) {
  std::mt19937 random(7);
  const Scratch scratch;
  for (const std::string name : {"line.fits", "line_ascii.fits", "kinds.fits", "book.xlsx",
                                 "kinds_binary2.vot", "line_tabledata.vot"}) {
    const std::string bytes = contents(file(name));
    for (std::size_t size = 200; size + 20 < bytes.size(); size += 97) {
      scratch.write("cut", bytes.substr(0, size));
      EXPECT_THAT(error_of([&] { Table::read(scratch / "cut"); }),
                  testing::AnyOf(HasSubstr("cut short"), HasSubstr("other than a VOTable")))
          << name << size;
    }
    for (int trial = 0; trial < 100; ++trial) {
      std::string damaged = bytes;
      damaged[random() % damaged.size()] = static_cast<char>(random());
      EXPECT_THAT(read_error(damaged), testing::AnyOf("no error", HasSubstr("data.csv")));
    }
  }
}

void expect_as_described(const Table& table, const Json& expected) {
  std::ostringstream text;
  table.write_json(text);
  const Json found = Json::parse(text.str());
  EXPECT_EQ(found["rows"], expected["rows"]);
  ASSERT_EQ(Json(names(table)), expected["columns"]);
  const Json& missing = expected[expected.contains("missing") ? "missing" : "nan_counts"];
  for (const Json& column : found["columns"]) {
    const std::string name = column["name"];
    if (!expected["sums"].contains(name)) continue;
    const double sum = expected["sums"][name];
    EXPECT_NEAR(column["sum"].get<double>(), sum, 2e-7 * std::abs(sum)) << name;
    EXPECT_EQ(column["missing"], missing.value(name, 0)) << name;
  }
}

TEST(Formats, PublishedFilesGiveTheirRowsAndSums) {
  for (const std::string kind : {"formats", "lightcurves"}) {
    const std::filesystem::path folder = in_project("../shared/data/" + kind);
    if (!exists(folder)) GTEST_SKIP() << "the published tables are not in " << folder;
    const Json files = Json::parse(contents(folder / "expected.json"))["files"];
    for (const auto& [name, expected] : files.items()) {
      SCOPED_TRACE(name);
      expect_as_described(Table::read(folder / name), expected);
      const Json others = expected.value("other_sheets", Json::object());
      for (const auto& [sheet, other] : others.items()) {
        expect_as_described(Table::read(folder / name, {.sheet = sheet}), other);
      }
    }
  }
}

}  // namespace
}  // namespace inlier::test
