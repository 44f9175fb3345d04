#include "store/saved_comparison.hpp"

#include <fmt/format.h>

#include <set>

#include "language/syntax.hpp"
#include "store/json_fields.hpp"
#include "store/save.hpp"
#include "store/saved_format.hpp"
#include "store/verdict_json.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace inlier {
namespace {

namespace fs = std::filesystem;
using store::Destination;

constexpr std::size_t longest_folder_name = 60;

// Part of the format: `load` finds the fits by it.
std::vector<std::string> folders_for(const std::vector<std::string>& names) {
  std::set<std::string> taken = {"", "figures"};
  std::vector<std::string> folders;
  for (const std::string& name : names) {
    std::string stem = fs::path(store::key_of(name)).stem().string().substr(0, longest_folder_name);
    for (char& c : stem) {
      const bool plain =
          (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-';
      if (!plain) c = '_';
    }
    while (!taken.insert(lower_case(stem)).second) stem += fmt::format("_{}", folders.size() + 1);
    folders.push_back(stem);
  }
  return folders;
}

/// Adds one model's paths, under its folder.
void include(Destination& whole, const std::string& folder, const Destination& own) {
  for (const std::string& path : own.needed) {
    whole.needed.push_back(fmt::format("{}/{}", folder, path));
  }
  for (const std::string& path : own.outdated) {
    whole.outdated.push_back(fmt::format("{}/{}", folder, path));
  }
}

Destination own_destination(const fs::path& folder, bool with_page) {
  Destination whole{folder,
                    Destination::Kind::comparison,
                    {std::string(store::comparison_file)},
                    store::all_page_paths()};
  if (with_page) whole.needed.append_range(report::comparison_paths());
  return whole;
}

Difference difference_in(const nlohmann::json& json) {
  return json.is_null()
             ? Difference()
             : Difference{store::number_of(json.at("value")), store::number_of(json.at("error"))};
}

}  // namespace

std::vector<std::string> store::plain_names_of(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const Comparison::Entry& entry : comparison.models) names.push_back(entry.name);
  return folders_for(names);
}

void Comparison::check_folder(const fs::path& folder, std::span<const Model> models,
                              const FigureOptions& figures) {
  std::vector<std::string> names;
  for (const Model& model : models) names.push_back(model.syntax().source.name);
  Destination whole = own_destination(folder, figures.saved);
  for (const std::string& own : folders_for(names)) {
    include(whole, own, store::fit_destination({}, /*with_evidence=*/true, figures));
  }
  whole.check();
}

void Comparison::save(const fs::path& folder, const std::atomic<bool>* interrupt,
                      std::optional<bool> with_figures) const {
  FigureOptions options = figure_options();
  options.saved = with_figures.value_or(options.saved);
  const std::vector<std::string> folders = store::plain_names_of(*this);
  Destination whole = own_destination(folder, options.saved);
  for (std::size_t i = 0; i < models.size(); ++i) {
    include(whole, folders[i], store::fit_destination({}, by_evidence, options));
  }
  whole.fill([&](store::StagedFolder& staged) {
    if (options.saved) staged.write(report::comparison_files(*this, options, folders, interrupt));
    for (std::size_t i = 0; i < models.size(); ++i) {
      store::write_results(models[i].fit, folders[i] + "/", staged, interrupt);
    }
    staged.write(std::string(store::comparison_file), [&](std::ostream& out) { write_json(out); });
  });
}

void Comparison::save_report(const fs::path& folder, const FigureOptions& options,
                             const std::atomic<bool>* interrupt) const {
  const std::vector<std::string> folders = store::plain_names_of(*this);
  Destination whole{folder, Destination::Kind::comparison, report::comparison_paths()};
  for (const std::string& own : folders) {
    include(whole, own, {.needed = report::fit_paths(by_evidence)});
  }
  whole.fill([&](store::StagedFolder& staged) {
    staged.write(report::comparison_files(*this, options, folders, interrupt));
  });
}

bool Comparison::is_saved_in(const fs::path& folder) {
  return store::is_ours(folder / store::comparison_file);
}

Comparison Comparison::load(const fs::path& folder) {
  if (!is_saved_in(folder)) {
    throw Error(fmt::format("'{}' holds no saved comparison. inlier compare … --out DIR makes one.",
                            folder.string()));
  }
  const fs::path file = folder / store::comparison_file;
  try {
    const auto json = nlohmann::json::parse(open_to_read(file));
    Comparison comparison{.by_evidence = json.at("ranked_by") == "evidence",
                          .conclusion = json.at("conclusion")};
    comparison.verdict = store::verdict_from_json(json.at("verdict"));
    std::vector<std::string> names;
    for (const auto& entry : json.at("models")) names.push_back(entry.at("name"));
    for (const std::string& own : folders_for(names)) {
      const auto& entry = json["models"][comparison.models.size()];
      const Fit fit = Fit::load(folder / own);
      if (store::number_of(entry.at("sampler").at("seconds")) != fit.sampler().seconds) {
        throw Error(
            fmt::format("'{}' is no longer the fit that was compared. Run inlier compare again.",
                        (folder / own).string()));
      }
      const auto& loo = entry.at("loo");
      comparison.models.push_back({entry.at("name"),
                                   fit,
                                   {store::number_of(loo.at("elpd")),
                                    store::number_of(loo.at("error")), loo.at("unreliable_rows")},
                                   store::number_of(entry.at("probability")),
                                   difference_in(entry.at("log_z_difference")),
                                   difference_in(loo.at("difference"))});
    }
    return comparison;
  } catch (const nlohmann::json::exception& error) {
    store::fail_as_damaged(file, error.what());
  }
}

}  // namespace inlier
