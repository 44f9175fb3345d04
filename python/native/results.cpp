// Fits, comparisons and checks.
#include <algorithm>

#include "bindings.hpp"
#include "call.hpp"
#include "fit/contents.hpp"
#include "keywords.hpp"

namespace inlier::python {
namespace {

namespace fs = std::filesystem;

const Fit& fit_in(nb::handle self) { return nb::cast<const Fit&>(self); }

nb::list parameters_of(const Fit& fit) {
  nb::list all;
  for (const Estimate& estimate : fit.parameters()) {
    nb::dict fields = fields_of(estimate);
    fields["name"] = text_of(estimate.name);
    fields["vector"] = text_of(estimate.vector);
    fields["derived"] = estimate.derived;
    fields["constraint"] =
        estimate.constraint.transform([](Constraint value) { return to_string(value); });
    all.append(fields);
  }
  return all;
}

nb::list observations_of(nb::handle self) {
  nb::list all;
  for (const RowEstimates& rows : fit_in(self).observations()) {
    nb::dict fields;
    fields["name"] = text_of(rows.observation);
    fields["rows"] = nb::slice(rows.first_row, rows.first_row + rows.rows);
    fields["curve"] = view_of(rows.curve, self);
    fields["curve_sd"] = view_of(rows.curve_sd, self);
    fields["residual"] = view_of(rows.residual, self);
    fields["outlier_probability"] = view_of(rows.outlier_probability, self);
    all.append(fields);
  }
  return all;
}

// Under ArviZ's names.
nb::dict statistics_of(const Fit& fit) {
  nb::dict all;
  const auto add = [&](const char* name, auto field) {
    std::vector<double> values;
    std::ranges::transform(fit.draw_statistics(), std::back_inserter(values), field);
    all[name] = array_of(std::move(values));
  };
  add("lp", &DrawStatistics::log_density);
  if (fit.sampler().name != "nuts") return all;
  add("acceptance_rate", &DrawStatistics::acceptance);
  add("step_size", &DrawStatistics::step_size);
  add("tree_depth", &DrawStatistics::tree_depth);
  add("n_steps", &DrawStatistics::steps);
  add("diverging", &DrawStatistics::divergent);
  add("energy", &DrawStatistics::energy);
  return all;
}

nb::list arrays_of(std::vector<std::vector<double>> all) {
  nb::list list;
  for (std::vector<double>& values : all) list.append(array_of(std::move(values)));
  return list;
}

nb::object draws_by_rows(RowsByDraw all) {
  if (all.draws == 0) return nb::none();
  return array_of(std::move(all.values)).attr("reshape")(-1, all.draws).attr("T");
}

ByDrawOptions by_draw_options(const nb::dict& keywords, const Call& call) {
  const PredictOptions given = predict_options(keywords);
  return {given.seed, given.threads, call.interrupt()};
}

nb::object by_draw(const Fit& fit, RowQuantity quantity, std::size_t observation,
                   const nb::dict& keywords) {
  Call call;
  const ByDrawOptions options = by_draw_options(keywords, call);
  return draws_by_rows(call.run([&] { return fit.by_draw(quantity, observation, options); }));
}

nb::object sample_prior(const Fit& fit, bool with_replicates, const nb::dict& keywords) {
  Call call;
  const ByDrawOptions options = by_draw_options(keywords, call);
  auto sample = call.run([&] { return fit.sample_prior(with_replicates, options); });
  if (!sample) return nb::none();
  nb::list replicates;
  for (RowsByDraw& one : sample->replicates) replicates.append(draws_by_rows(std::move(one)));
  return nb::make_tuple(arrays_of(std::move(sample->draws)), replicates);
}

nb::tuple predict(const Fit& fit, const Table* inputs, const nb::dict& keywords,
                  nb::handle progress) {
  Call call(progress);
  const PredictOptions options = call.watched(predict_options(keywords));
  Prediction found = call.run([&] {
    return inputs == nullptr ? fit.predict_fitted(options) : fit.predict(*inputs, options);
  });
  nb::dict bands;
  bands["mean"] = array_of(std::move(found.mean));
  bands["sd"] = array_of(std::move(found.sd));
  bands["low"] = array_of(std::move(found.low));
  bands["high"] = array_of(std::move(found.high));
  bands["new_low"] = array_of(std::move(found.new_low));
  bands["new_high"] = array_of(std::move(found.new_high));
  return nb::make_tuple(bands, arrays_of(std::move(found.draws)), found.notes,
                        text_of(found.observation), found.inputs);
}

// What a fit and a comparison have in common.
template <typename Result>
nb::class_<Result> bind_saved(nb::module_& module, const char* name) {
  return nb::class_<Result>(module, name)
      .def_static("load", &Result::load, nb::call_guard<nb::gil_scoped_release>())
      .def("json", &json_of<Result>)
      .def("summary", [](const Result& result, bool quantiles,
                         bool unfolded) { return text_of(result.summary({quantiles, unfolded})); })
      .def(
          "save",
          [](const Result& result, const fs::path& folder, std::optional<bool> with_figures) {
            Call call;
            call.run([&] { result.save(folder, call.interrupt(), with_figures); });
          },
          nb::arg("folder"), nb::arg("figures").none())
      .def("save_report", [](const Result& result, const fs::path& folder, const nb::dict& given) {
        const FigureOptions options = figure_options(given, result.figure_options());
        Call call;
        call.run([&] { result.save_report(folder, options, call.interrupt()); });
      });
}

void bind_fit(nb::module_& module) {
  nb::enum_<RowQuantity>(module, "RowQuantity")
      .value("outlier_probability", RowQuantity::outlier_probability)
      .value("log_likelihood", RowQuantity::log_likelihood)
      .value("replicate", RowQuantity::replicate);
  module.attr("outlier_threshold") = Outlier::threshold;
  bind_saved<Fit>(module, "Fit")
      .def_prop_ro("ok", [](const Fit& fit) { return fit.verdict().ok; })
      .def("verdict", [](const Fit& fit) { return verdict_to_json(fit.verdict()); })
      .def("model", [](const Fit& fit) { return text_of(fit.model().text()); })
      .def("parameters", &parameters_of)
      .def("draws",
           [](nb::handle self, std::size_t index) {
             return view_of(fit_in(self).contents().draws.at(index), self);
           })
      .def("statistics", &statistics_of)
      .def("observations", &observations_of)
      .def("goodness_of_fit",
           [](const Fit& fit, std::size_t index) {
             return fields_of(fit.observations().at(index).goodness_of_fit);
           })
      .def("observed",
           [](const Fit& fit, std::size_t index) { return array_of(fit.observed(index)); })
      .def("used", [](const Fit& fit) { return mask_of(fit.used()); })
      .def("data", &Fit::data)
      .def("modes",
           [](const Fit& fit) {
             nb::list all;
             for (const Mode& mode : fit.modes()) {
               all.append(nb::make_tuple(mode.weight, mode.means, mode.sds));
             }
             return all;
           })
      .def("sampler", [](const Fit& fit) { return fields_of(fit.sampler()); })
      .def("evidence", [](const Fit& fit) { return fit.evidence().transform(fields_of<Evidence>); })
      .def("dead_points",
           [](const Fit& fit) {
             const DeadPoints& dead = fit.dead_points();
             return nb::make_tuple(arrays_of(dead.values), array_of(dead.log_likelihood),
                                   array_of(dead.birth));
           })
      .def("by_draw", &by_draw)
      .def("sample_prior", &sample_prior)
      .def("predict", &predict, nb::arg("inputs").none(), nb::arg("keywords"),
           nb::arg("progress").none())
      .def("figure_names", &Fit::figure_names)
      .def("figure", [](const Fit& fit, std::string_view name, const nb::dict& keywords) {
        const FigureOptions options = figure_options(keywords, fit.figure_options());
        Call call;
        return call.run([&] { return fit.figure(name, options, call.interrupt()); });
      });
}

nb::list entries_of(const Comparison& comparison) {
  nb::list all;
  for (const Comparison::Entry& entry : comparison.models) {
    nb::dict fields;
    fields["name"] = text_of(entry.name);
    fields["fit"] = nb::cast(entry.fit, nb::rv_policy::copy);
    fields["probability"] = entry.probability;
    fields["elpd"] = entry.loo.elpd;
    fields["elpd_error"] = entry.loo.error;
    fields["unreliable_rows"] = entry.loo.unreliable_rows;
    fields["elpd_difference"] = entry.elpd_difference.value;
    fields["elpd_difference_error"] = entry.elpd_difference.error;
    const Difference log_z = comparison.by_evidence
                                 ? entry.log_z_difference
                                 : Difference{Estimate::unknown, Estimate::unknown};
    fields["log_z_difference"] = log_z.value;
    fields["log_z_difference_error"] = log_z.error;
    all.append(fields);
  }
  return all;
}

void bind_comparison(nb::module_& module) {
  bind_saved<Comparison>(module, "Comparison")
      .def_static("is_saved_in", &Comparison::is_saved_in)
      .def_prop_ro("ok", [](const Comparison& all) { return all.verdict.ok; })
      .def("verdict", [](const Comparison& all) { return verdict_to_json(all.verdict); })
      .def_ro("by_evidence", &Comparison::by_evidence)
      .def("conclusion", [](const Comparison& all) { return text_of(all.conclusion); })
      .def("entries", &entries_of)
      .def("figure", [](const Comparison& all, const nb::dict& keywords) {
        const FigureOptions options = figure_options(keywords, all.figure_options());
        Call call;
        return call.run([&] { return all.figure(options, call.interrupt()); });
      });
}

void bind_check(nb::module_& module) {
  nb::class_<Check>(module, "Check")
      .def_prop_ro("ok", [](const Check& check) { return check.verdict.ok; })
      .def("verdict", [](const Check& check) { return verdict_to_json(check.verdict); })
      .def("model", [](const Check& check) { return text_of(check.model); })
      .def("json", &json_of<Check>)
      .def("summary", [](const Check& check) { return text_of(check.summary()); })
      .def("figure", &Check::figure, nb::call_guard<nb::gil_scoped_release>())
      .def("save", [](const Check& check, const fs::path& folder) {
        Call call;
        return call.run([&] { return check.save(folder, call.interrupt()); });
      });
}

}  // namespace

void bind_results(nb::module_& module) {
  bind_fit(module);
  bind_comparison(module);
  bind_check(module);
}

}  // namespace inlier::python
