// Any bytes must give a whole table or an Error. The last byte chooses the options.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <sstream>

#include "inlier/inlier.hpp"

namespace {

inlier::ReadOptions options_from(unsigned choice) {
  switch (choice) {
    case 1: return {.encoding = "utf-16"};
    case 2: return {.separator = ' '};
    case 3: return {.header = 0};
    case 4: return {.header = 2};
    case 5: return {.decimal = inlier::Decimal::comma, .dates = inlier::DateOrder::mdy};
    case 6: return {.missing = {"-9", "x"}};
    case 7: return {.only = {{"y", "col2"}}};
    case 8: return {.columns = {"a", "b"}};
    default: return {};
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(data, data + size);
  // These go to CFITSIO and libzip, which are not built for the fuzzer to see into.
  if (bytes.starts_with("SIMPLE  =") || bytes.starts_with("PK")) return -1;
  const unsigned choice = size > 0 && data[size - 1] < '\t' ? data[size - 1] : 0;
  if (choice > 0) bytes.pop_back();
  std::istringstream stream(bytes);
  try {
    const inlier::Table table = inlier::Table::read(stream, "input", options_from(choice));
    std::ostringstream json;
    table.write_json(json);
    if (table.rows() == 0 || table.summary().empty()) std::abort();
    static_cast<void>(table.stray_cells());
  } catch (const inlier::Error&) {
    return 0;
  }
  return 0;
}
