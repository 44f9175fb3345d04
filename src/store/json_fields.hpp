// The JSON key of each field of a summary, listed once for writing and for reading.
#pragma once

#include <nlohmann/json.hpp>
#include <type_traits>

#include "inlier/figure_options.hpp"
#include "inlier/summary.hpp"

namespace inlier::store {

using Json = nlohmann::ordered_json;

/// A label may come from a file that is not UTF-8, which JSON has to be.
inline std::string text_of(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}
/// A name as JSON has it, after that.
inline std::string key_of(const std::string& name) { return Json::parse(text_of(name)); }

inline double number_of(const nlohmann::json& value) {
  return value.is_null() ? Estimate::unknown : value.get<double>();
}

template <typename Visit>
void for_each_field(Estimate& e, Visit visit) {
  visit("mean", e.mean);
  visit("sd", e.sd);
  visit("median", e.median);
  visit("low", e.low);
  visit("high", e.high);
  visit("q16", e.q16);
  visit("q84", e.q84);
  visit("ess_bulk", e.ess_bulk);
  visit("ess_tail", e.ess_tail);
  visit("r_hat", e.r_hat);
  visit("map", e.map);
  visit("q10", e.q10);
  visit("q90", e.q90);
  visit("max_likelihood", e.max_likelihood);
}

template <typename Visit>
void for_each_field(SamplerSummary& s, Visit visit) {
  visit("name", s.name);
  visit("evaluations", s.evaluations);
  visit("divergences", s.divergences);
  visit("seconds", s.seconds);
  visit("chains", s.chains);
  visit("warmup", s.warmup);
  visit("draws", s.draws);
  visit("step_size", s.step_size);
  visit("acceptance", s.acceptance);
  visit("instruction_set", s.instruction_set);
}

template <typename Visit>
void for_each_field(Evidence& e, Visit visit) {
  visit("log_z", e.log_z);
  visit("error", e.error);
  visit("sharpened", e.sharpened);
  visit("information", e.information);
  visit("ess", e.ess);
  visit("stopped", e.stopped);
  visit("live_points", e.live_points);
  visit("samples", e.samples);
  visit("phantom_samples", e.phantom_samples);
  visit("nested_calls", e.nested_calls);
  visit("nested_log_z", e.nested_log_z);
  visit("nested_error", e.nested_error);
  visit("insertion_p", e.insertion_p);
  visit("importance_calls", e.importance_calls);
  visit("pareto_k", e.pareto_k);
  visit("round_calls", e.round_calls);
}

template <typename Visit>
void for_each_field(GoodnessOfFit& g, Visit visit) {
  visit("chi_square", g.chi_square);
  visit("degrees_of_freedom", g.degrees_of_freedom);
  visit("p_value", g.p_value);
  visit("r_squared", g.r_squared);
  visit("rmse", g.rmse);
  visit("deviance", g.deviance);
}

template <typename Visit>
void for_each_field(FigureOptions& f, Visit visit) {
  visit("command", f.command);
  visit("against", f.against);
  visit("truth", f.truth);
  visit("mark", f.mark);
  visit("log_x", f.log_x);
  visit("log_y", f.log_y);
  visit("flip_x", f.flip_x);
  visit("flip_y", f.flip_y);
  visit("x_label", f.x_label);
  visit("y_label", f.y_label);
  visit("labels", f.labels);
  visit("parameters", f.parameters);
}

template <typename Summary>
Json json_of(Summary summary) {
  Json json;
  for_each_field(summary, [&](const char* key, const auto& field) { json[key] = field; });
  return json;
}

/// A field whose key is absent or null keeps its value.
template <typename Summary, typename AnyJson>
void read_fields(const AnyJson& json, Summary& summary) {
  for_each_field(summary, [&](const char* key, auto& field) {
    if (json.contains(key) && !json[key].is_null()) json[key].get_to(field);
  });
}

}  // namespace inlier::store
