#include "catalogue/manifest.hpp"

#include "inlier/version.hpp"
#include "language/syntax.hpp"
#include "store/saved_format.hpp"
#include "support/files.hpp"

namespace inlier::catalogue {
namespace {

using store::Json;

template <typename Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

template <typename AnyCatalogue, typename Visit>
void for_each_field(AnyCatalogue& heading, Visit visit) {
  visit("version", heading.version);
  visit("source", heading.source);
  visit("rows", heading.rows);
  visit("by", heading.by);
  visit("groups", heading.groups);
  visit("models", heading.models);
  visit("seed", heading.seed);
  visit("notes", heading.notes);
}

}  // namespace

Catalogue heading_for(const Source& source, const Fitter& fitter, const Options& options) {
  Catalogue heading{.source = source.name,
                    .rows = source.shared_table() == nullptr ? 0 : source.shared_table()->rows(),
                    .by = source.by,
                    .notes = source.notes,
                    .version = std::string(version()),
                    .seed = options.seed,
                    .figures = options.figures,
                    .groups = source.size()};
  for (const Model& model : fitter.models()) heading.models.push_back(model.text());
  return heading;
}

Json request_of(const Source& source, const Fitter& fitter, const Options& options) {
  Json models = Json::array();
  for (const Model& model : fitter.models()) {
    models.push_back(model.text());
    // They name the columns of a comparison.
    if (fitter.models().size() > 1) {
      models.push_back(std::filesystem::path(model.syntax().source.name).stem().string());
    }
  }
  const Defaults& choices = options.defaults;
  const Json request = {{"the release of inlier", version()},
                        {"the data", {source.size(), source.checksum(fitter.names())}},
                        {"the model", models},
                        {"--by", source.by},
                        {"--seed", options.seed},
                        {"--chains", options.chains},
                        {"--warmup", or_null(options.warmup)},
                        {"--draws", or_null(options.draws)},
                        {"--ess", or_null(options.ess)},
                        {"--max-evaluations", or_null(options.max_evaluations)},
                        {"--interval", options.interval},
                        {"--sampler", or_null(options.sampler)},
                        {"--evidence", options.evidence},
                        {"--live-points", or_null(options.live_points)},
                        {"--evidence-error", options.evidence_error},
                        {"--yerr", choices.yerr},
                        {"--xerr", choices.xerr},
                        {"--outliers", choices.outliers},
                        {"--no-scatter", !choices.scatter},
                        {"--weights", choices.weights.empty() ? Json() : Json(choices.weights)},
                        {"--device", options.device == Device::gpu ? Json("gpu") : Json()}};
  // As it would be read back.
  return Json::parse(store::text_of(request));
}

Manifest Manifest::read(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / store::catalogue_file;
  return parse(read_start(file, std::filesystem::file_size(file)), file);
}

Manifest Manifest::parse(std::string_view text, const std::filesystem::path& file) {
  try {
    const Json json = Json::parse(text);
    store::refuse_later_format(file.parent_path(), json.at("format"));
    Manifest manifest{.request = json.at("request")};
    for_each_field(manifest.heading,
                   [&](const char* key, auto& field) { json.at(key).get_to(field); });
    store::read_fields(json.at("figures"), manifest.heading.figures);
    return manifest;
  } catch (const Json::exception& error) {
    store::fail_as_damaged(file, error.what());
  }
}

void Manifest::write(std::ostream& out) const {
  Json json = {{"program", "inlier"}, {"format", store::format_version}};
  for_each_field(heading, [&](const char* key, const auto& field) { json[key] = field; });
  json["figures"] = store::json_of(heading.figures);
  json["request"] = request;
  out << store::text_of(json) << '\n';
}

std::vector<std::string> Manifest::changes_from(const Manifest& earlier) const {
  std::vector<std::string> changes;
  for (const auto& [name, value] : request.items()) {
    if ((earlier.request.contains(name) ? earlier.request[name] : Json()) != value)
      changes.push_back(name);
  }
  return changes;
}

}  // namespace inlier::catalogue
