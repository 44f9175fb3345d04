// Times a catalogue from its table in memory to its results in memory, and prints a line of JSON
// for each repeat. The first also opens the device and compiles.
#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "inlier/inlier.hpp"
#include "timing.hpp"

namespace {

void time_once(const inlier::Table& table, const inlier::Model& model,
               const inlier::Options& options) {
  std::vector<inlier::GroupResult> results;
  const bench::Clock::time_point start = bench::Clock::now();
  const inlier::Groups groups = inlier::Groups::by(table, {"group"});
  const inlier::Catalogue catalogue =
      fit_groups(groups, model, options,
                 {.each_group = [&](const auto& result) { results.push_back(result); }});
  const double seconds = bench::seconds_since(start);
  std::vector<double> sizes;
  for (const inlier::GroupResult& result : results) {
    sizes.push_back(result.models.empty() ? 0 : result.models.front().ess);
  }
  fmt::print(R"({{"groups": {}, "seconds": {:.3f}, "ess": {:.0f}, "sound": {}, "retried": {}}})"
             "\n",
             groups.size(), seconds, bench::median(sizes), catalogue.sound, catalogue.retried);
}

}  // namespace

int main(int argc, char** argv) try {
  CLI::App app;
  std::string table;
  std::string model;
  std::string device = "gpu";
  inlier::Options options;
  int repeats = 1;
  app.add_option("table", table, "With a column named group")->required();
  app.add_option("model", model)->required();
  app.add_option("--device", device)->check(CLI::IsMember({"cpu", "gpu"}));
  app.add_option("--ess", options.ess);
  app.add_option("--threads", options.threads);
  app.add_option("--repeats", repeats);
  CLI11_PARSE(app, argc, argv);
  options.device = device == "gpu" ? inlier::Device::gpu : inlier::Device::cpu;
  const inlier::Table rows = inlier::Table::read(table);
  for (int i = 0; i < repeats; ++i) {
    time_once(rows, model.contains('~') ? inlier::Model(model) : inlier::Model::read(model),
              options);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
