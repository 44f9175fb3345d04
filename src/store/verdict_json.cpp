#include "store/verdict_json.hpp"

namespace inlier::store {

Json verdict_to_json(const Verdict& verdict) {
  Json diagnostics = Json::array();
  for (const Diagnostic& diagnostic : verdict.diagnostics) {
    Json values = Json::object();
    for (const auto& entry : diagnostic.values) {
      std::visit([&](const auto& value) { values[entry.first] = value; }, entry.second);
    }
    diagnostics.push_back(
        {{"code", diagnostic.code},
         {"severity", diagnostic.severity == Diagnostic::Severity::problem ? "problem" : "note"},
         {"message", diagnostic.message},
         {"values", values}});
  }
  return {{"ok", verdict.ok},
          {"problems", verdict.problems},
          {"notes", verdict.notes},
          {"diagnostics", diagnostics}};
}

Verdict verdict_from_json(const nlohmann::json& json) {
  using enum Diagnostic::Severity;
  Verdict verdict{.ok = json.at("ok")};
  if (!json.contains("diagnostics")) {
    for (const nlohmann::json& text : json.at("problems"))
      verdict.add({"unclassified", problem, text});
    for (const nlohmann::json& text : json.at("notes")) verdict.add({"unclassified", note, text});
    return verdict;
  }
  for (const nlohmann::json& saved : json["diagnostics"]) {
    Diagnostic diagnostic{saved.at("code"), saved.at("severity") == "problem" ? problem : note,
                          saved.at("message")};
    for (const auto& [name, value] : saved.at("values").items()) {
      if (value.is_string()) {
        diagnostic.values[name] = value.get<std::string>();
      } else {
        diagnostic.values[name] = number_of(value);
      }
    }
    verdict.add(std::move(diagnostic));
  }
  return verdict;
}

}  // namespace inlier::store
