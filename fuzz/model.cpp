// Any text must give a model or an Error, and a model's own text must parse to the same model.
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "fit/completed.hpp"
#include "inlier/inlier.hpp"

namespace {

const inlier::Table& table() {
  static std::istringstream text(
      "x,y,yerr,site,day\n1,2,0.5,A,2020-01-01\n2,NA,0.5,B,2020-01-02\n3,7,1,A,2020-01-03\n");
  static const inlier::Table read = inlier::Table::read(text, "table");
  return read;
}

template <typename Step>
bool succeeds(Step step) {
  try {
    step();
    return true;
  } catch (const inlier::Error&) {
    return false;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  succeeds([&] { return table().where(text); });
  std::optional<inlier::Model> model;
  if (!succeeds([&] { model.emplace(text); }) || !model) return 0;
  if (inlier::Model(model->text()).text() != model->text()) std::abort();
  succeeds([&] {
    return inlier::fitting::Completed(table(), *model, {.threads = 1}).problem.dimension();
  });
  return 0;
}
