#include "defaults/complete.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "defaults/curve_priors.hpp"
#include "defaults/degeneracy.hpp"
#include "defaults/errors_of_y.hpp"
#include "defaults/formula.hpp"
#include "defaults/inputs.hpp"
#include "defaults/kernels.hpp"
#include "defaults/noise_choice.hpp"
#include "defaults/peak_signs.hpp"
#include "defaults/populations.hpp"
#include "defaults/scale_priors.hpp"
#include "defaults/shapes.hpp"
#include "defaults/transit_priors.hpp"
#include "defaults/weights.hpp"
#include "inlier/error.hpp"
#include "language/printer.hpp"
#include "model/covariance.hpp"
#include "model/define.hpp"
#include "model/dependencies.hpp"
#include "model/faults.hpp"
#include "model/linearity.hpp"
#include "support/diagnostics.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier::defaults {
namespace {

class Completer {
 public:
  Completer(const language::Syntax& written, const Table& table, model::Contents contents,
            const Options& options)
      : draft_(written, table),
        contents_(contents),
        choices_(options.defaults),
        seed_(options.seed),
        workers_(options.threads, options.interrupt),
        chooser_(noises_, draft_, choices_,
                 /*may_temper=*/contents == model::Contents::whole && !options.wants_evidence(),
                 workers_) {}

  Completion run(const FarRows* far_rows) && {
    const std::vector<std::size_t> observations = draft_.observations();
    // This fails, saying that the model describes no data.
    if (observations.empty()) model::define(draft_.with({}), draft_.table, contents_);
    place_ = draft_.syntax.statements[observations.front()].span;
    complete_shapes(draft_, priors_);
    const bool has_robust = expand_robust(draft_, noise_names_, priors_);
    name_kernel_settings(draft_);
    for (std::size_t i = 0; i < observations.size(); ++i) {
      if (bare_curve(draft_, i) == nullptr) continue;
      noises_.push_back({i, noise_names_.next(), {}, choices_.scatter, choices_.outliers});
    }
    refuse_idle_choices();
    if (far_rows != nullptr && !far_rows->rows.empty()) set_aside(*far_rows);
    judges_far_rows_ = far_rows == nullptr && observations.size() == 1 &&
                       (has_robust || (!noises_.empty() && choices_.outliers != Outliers::none));
    bool measures = false;
    draft_.for_each_node([&](const Node& node, const Statement& /*statement*/) {
      measures = measures || (node.kind == Node::Kind::call && node.word == "measured");
    });
    if (!noises_.empty() || !choices_.xerr.empty() || measures) find_errors();
    if (noises_.empty() && !draft_.changed && draft_.missing().empty()) return {};
    // A simulation has no data yet to take the other priors from.
    if (contents_ != model::Contents::simulation &&
        (!noises_.empty() || !draft_.missing().empty())) {
      find_priors();
    }
    result_.text = language::print(in_reading_order(with_noise().with(priors_)));
    return std::move(result_);
  }

 private:
  void refuse_idle_choices() const {
    const bool gives_error = !choices_.yerr.empty() && lower_case(choices_.yerr) != "none";
    if (noises_.empty() && (gives_error || !choices_.scatter || !choices_.weights.empty() ||
                            choices_.outliers != Outliers::both)) {
      throw Error(
          "--yerr, --weights, --no-scatter and --outliers shape the default noise, and this model "
          "has its "
          "noise written out");
    }
    if (gives_error && noises_.size() > 1) {
      throw Error(
          "--yerr is for a model with one observation. Write + robust(error) in each instead.");
    }
  }

  void set_aside(const FarRows& far) {
    draft_.add(fmt::format("known_outliers({})", far.condition), place_);
  }

  Draft with_noise() {
    Draft whole = draft_;
    for (const Noise& noise : noises_) noise.write(whole, priors_);
    remove_unused_noise_priors(whole);
    return whole;
  }

  // The user may have given a prior to a part of the noise that this form of it lacks.
  void remove_unused_noise_priors(Draft& draft) const {
    if (noises_.empty()) return;
    std::set<std::string> used;
    draft.for_each_node(
        [&](const Node& node, const Statement& /*statement*/) { used.insert(node.word); });
    const model::Names names = draft_.names();
    std::erase_if(draft.syntax.statements, [&](const Statement& one) {
      return is_noise_parameter(one.left.word) && !used.contains(one.left.word) &&
             one.kind == Statement::Kind::distributed && names.is_prior(one);
    });
  }

  void find_errors() {
    // Any noise and any populations will do to see what the curves and the left sides read.
    Draft plain = draft_;
    name_populations(plain, nullptr);
    plain.for_each_node([](Node& node, const Statement& /*statement*/) {
      Node* rho = node.kind == Node::Kind::call && node.word == "measured"
                      ? argument(node, "rho", 2)
                      : nullptr;
      if (rho != nullptr) *rho = {.span = rho->span, .word = "0", .label = rho->label};
    });
    Priors unused;
    for (const Noise& noise : noises_) {
      Noise{noise.observation, noise.prefix, {}, true, Outliers::none}.write(plain, unused);
    }
    remove_unused_noise_priors(plain);
    const model::Problem problem(plain.with({}), draft_.table, contents_);
    for (Noise& noise : noises_) {
      if (!take_covariance(problem, noise)) {
        noise.error = error_of_left(problem, noise.observation, choices_, result_.verdict);
      }
      if (!noise.error && !noise.scatter) {
        throw Error(
            "--no-scatter needs a column of errors, and none was found. Name it with --yerr.");
      }
      if (!choices_.weights.empty()) apply_weights(choices_.weights, problem, noise);
      const model::Observation& observation = problem.definition.observations[noise.observation];
      if (contents_ != model::Contents::simulation && !noise.error && !observation.limits.any() &&
          observation.processes.empty()) {
        noise.tie = find_tied_value(
            rough::values_at(problem, observation.observed, problem.rows_of(observation.plate)));
      }
    }
    if (contents_ == model::Contents::whole && !noises_.empty())
      validate_curve_has_parameter(problem.definition);
    measure_inputs(draft_, problem.definition, choices_,
                   /*may_search=*/!noises_.empty() && !noises_.front().correlated &&
                       contents_ != model::Contents::simulation);
    name_populations(draft_, &problem.definition);
  }

  // R's formulas are written so, and leave the coefficients to be understood.
  void validate_curve_has_parameter(const model::Definition& definition) const {
    for (const model::Observation& observation : definition.observations) {
      if (!observation.processes.empty() || observation.location().varies(graph::by_parameter))
        return;
    }
    const Statement& statement = draft_.syntax.statements[draft_.observations().front()];
    draft_.syntax.source.fail(
        statement.right.span,
        fmt::format(
            "this curve has no parameter to fit. For a straight line, write {} ~ a*{} + b.",
            language::print(statement.left),
            statement.right.kind == Node::Kind::name ? language::print(statement.right) : "x"));
  }

  bool take_covariance(const model::Problem& problem, Noise& noise) const {
    const auto column_for = [&](const Noise& one) {
      return model::covariance_column(draft_.table, problem.rows_of(one.observation)[0]);
    };
    const std::optional<std::size_t> column = column_for(noise);
    if (!column) return false;
    const std::string name = language::print_name(draft_.table.column(*column).name);
    if (!choices_.yerr.empty())
      throw Error("--yerr and --covariance both give the errors; drop one");
    if (std::ranges::count(noises_, column, column_for) > 1) {
      throw Error(fmt::format(
          "--covariance could be of several observations. Add + correlated({}) to the right one.",
          name));
    }
    noise.error = ErrorBar{name, name};
    return noise.correlated = true;
  }

  /// The model with its noise as chosen so far, and with missing priors that only give the ranges.
  struct Provisional {
    Provisional(Draft draft, const Priors& ranges, model::Contents contents)
        : whole(std::move(draft)),
          problem(whole.with(ranges), whole.table, contents),
          curves(problem) {}

    Draft whole;
    model::Problem problem;
    rough::Curves curves;
    std::unique_ptr<const rough::RoughFit> fit;  ///< Null if no observation suits least squares.
  };

  std::unique_ptr<Provisional> make_provisional() {
    Draft whole = with_noise();
    missing_.clear();
    for (const Node& name : whole.missing()) missing_.insert(name.word);
    const model::Definition loose = model::define(whole.with(priors_), draft_.table, contents_);
    for (std::size_t i = 0; i < loose.unknowns.size(); ++i) {
      if (!missing_.contains(loose.unknowns[i].name) || loose.unknowns[i].element) continue;
      const Use::Range range = use_of(loose, i).range;
      if (range == Use::Range::any) continue;
      ranges_.try_emplace(loose.unknowns[i].name, range == Use::Range::positive
                                                      ? "truncated(flat(), low=0)"
                                                      : "uniform(0, 1)");
    }
    Priors all = priors_;
    all.insert(ranges_.begin(), ranges_.end());
    auto provisional = std::make_unique<Provisional>(std::move(whole), all, contents_);
    chooser_.allow_growth(provisional->curves);
    return provisional;
  }

  void find_priors() {
    std::unique_ptr<Provisional> current = make_provisional();
    if (!current->curves.parts.empty()) {
      refuse_too_few_rows(current->curves);
      if (judges_far_rows_) judge_far_rows(current->curves);
      fit_roughly(*current);
      const auto refit = [&] {
        current = make_provisional();
        fit_roughly(*current);
      };
      if (chooser_.choose_families(*current->fit)) refit();
      if (chooser_.find_misfits(*current->fit)) refit();
      if (const Priors signs = find_shared_peak_signs(*current->fit, missing_); !signs.empty())
        try_signs(signs, current);
      if (current->curves.parts.size() == current->problem.definition.observations.size()) {
        refuse_undetermined(*current->fit, current->whole, workers_);
      }
      chooser_.temper_misfits(*current->fit, current->curves);
    }
    const model::Problem& problem = current->problem;
    const rough::RoughFit* fit = current->fit.get();
    add_population_priors(problem, priors_);
    add_kernel_priors(problem, priors_);
    std::erase_if(missing_, [&](const std::string& name) { return priors_.contains(name); });
    const model::Definition& definition = problem.definition;
    for (const std::size_t index : dependencies(definition, curves_of(definition)).unknowns)
      note_obstacle(definition, definition.unknowns[index]);
    note_near_misses(problem, missing_);
    if (fit != nullptr) add_transit_priors(*fit, missing_, priors_, result_.verdict);
    if (fit != nullptr) add_curve_priors(*fit, missing_, seed_, workers_, draft_, priors_, result_);
    add_scale_priors(problem, fit, missing_);
    priors_.merge(ranges_);
  }

  void judge_far_rows(const rough::Curves& curves) {
    result_.far_rows =
        rejected_far_rows(curves, !draft_.has_taken("row"), seed_, workers_, result_.evaluations);
    if (const std::optional<FarRows>& far = result_.far_rows; far && !far->rows.empty()) {
      set_aside(*far);
      add_diagnostic(result_.verdict, "far_rows", far->note);
    }
  }

  void fit_roughly(Provisional& provisional) {
    rough::Curves& curves = provisional.curves;
    if (const std::optional<FarRows>& far = result_.far_rows) {
      std::erase_if(curves.parts.front().rows,
                    [&](std::uint32_t row) { return std::ranges::binary_search(far->rows, row); });
    }
    provisional.fit = std::make_unique<const rough::RoughFit>(
        rough_fit(curves, all_rows(curves), seed_, workers_));
    const rough::RoughFit& fit = *provisional.fit;
    result_.evaluations += fit.evaluations;
    if (fit.solutions.empty()) {
      const std::vector<double> ones(curves.problem.dimension(), 0.5);
      throw Error("the curve is not finite at any values tried for its parameters. For example:\n" +
                  explain_density(curves.problem, ones)
                      .value_or("it overflows. Put the data in units nearer to 1."));
    }
  }

  // Peaks of both signs are kept only if the data insist on them.
  void try_signs(const Priors& signs, std::unique_ptr<Provisional>& current) {
    constexpr double log_odds_against_mixed_signs = 8;
    const Priors before = ranges_;
    ranges_.insert(signs.begin(), signs.end());
    std::unique_ptr<Provisional> constrained = make_provisional();
    fit_roughly(*constrained);
    const double loss =
        constrained->fit->solutions.front().cost - current->fit->solutions.front().cost;
    if (loss * chooser_.compute_weight(*constrained->fit, 0) < log_odds_against_mixed_signs) {
      current = std::move(constrained);
    } else {
      ranges_ = before;
    }
  }

  void add_scale_priors(const model::Problem& problem, const rough::RoughFit* fit,
                        const std::set<std::string>& missing) {
    const model::Definition& definition = problem.definition;
    std::vector<NoiseSize> sizes;
    for (const model::Observation& observation : definition.observations) {
      if (sizes.emplace_back(problem, observation, fit, workers_).exact &&
          !observation.noise->discrete()) {
        add_diagnostic(result_.verdict, "exact_fit",
                       {{"observation", in_quotes(observation.name)}});
      }
    }
    const bool uses_jeffreys =
        std::ranges::any_of(definition.unknowns, &model::Unknown::is_jeffreys) ||
        std::ranges::any_of(priors_,
                            [](const auto& entry) { return entry.second.starts_with("jeffreys"); });
    for (Noise& noise : noises_) {
      chooser_.finish(noise, definition.observations[noise.observation], sizes[noise.observation],
                      result_.verdict);
      // Jeffreys's prior rises with a curve that explodes, as fast as noise that follows it would
      // make the likelihood fall.
      if (noise.growth && uses_jeffreys)
        noise.growth->max_level = 10 * sizes[noise.observation].largest_curve;
      add_noise_priors(noise, sizes[noise.observation], priors_);
    }
    for (std::size_t i = 0; i < definition.unknowns.size(); ++i) {
      const model::Unknown& unknown = definition.unknowns[i];
      if (!missing.contains(unknown.name) || priors_.contains(unknown.name) || unknown.element) {
        continue;
      }
      if (const Use use = use_of(definition, i); use.argument != nullptr) {
        priors_[unknown.name] = scale_prior(problem, i, use, fit, sizes);
      } else if (const auto prior = find_hyperprior_of_mean(problem, i, fit, sizes)) {
        priors_[unknown.name] = *prior;
        note_obstacle(definition, unknown);
      }
    }
  }

  void note_near_misses(const model::Problem& problem, const std::set<std::string>& missing) {
    std::vector<std::string> unused = table::names_in_file(draft_.table);
    for (const std::size_t column : problem.binding.columns) {
      std::erase(unused, draft_.table.column(column).name);
    }
    // Short names are all near each other.
    std::erase_if(unused, [](const std::string& name) { return name.size() < 3; });
    for (const std::string& name : missing) {
      const std::string near = name.size() > 1 ? suggestion(name, unused) : "";
      if (!near.empty()) {
        add_diagnostic(result_.verdict, "possible_misspelling",
                       {{"name", in_quotes(name)}, {"suggestion", near}});
      }
    }
  }

  void note_obstacle(const model::Definition& definition, const model::Unknown& unknown) {
    if (!missing_.contains(unknown.name) || result_.obstacle_to_evidence) return;
    result_.obstacle_to_evidence = definition.source.annotate(
        unknown.span,
        fmt::format("the evidence depends on the width of every prior, and that of {} was filled "
                    "in from these data. Give it one, such as {} ~ uniform(low, high).",
                    in_quotes(unknown.name), language::print_name(unknown.name)));
  }

  // Functions, the user's priors, the filled-in ones with the noise's last, the named expressions
  // and conditions, then the data.
  [[nodiscard]] language::Syntax in_reading_order(language::Syntax syntax) const {
    const language::Syntax whole = syntax;
    const model::Names names(whole, draft_.table, model::Contents::priors);
    std::ranges::stable_sort(syntax.statements, {}, [&](const Statement& statement) {
      if (statement.kind == Statement::Kind::function) return -1;
      if (statement.kind == Statement::Kind::known_outliers) return 6;
      if (statement.kind == Statement::Kind::require) return 4;
      const bool made_up = statement.left.word.contains('.');
      if (statement.kind == Statement::Kind::definition) return made_up ? 4 : 1;
      if (!names.is_prior(statement)) return 5;
      if (made_up && statement.left.word.starts_with("noise")) return 3;
      return made_up ? 2 : 0;
    });
    return syntax;
  }

  Draft draft_;
  model::Contents contents_;
  const Defaults& choices_;
  std::uint64_t seed_;
  Workers workers_;
  Span place_;
  NoiseNames noise_names_{draft_};
  std::vector<Noise> noises_;
  Priors priors_;
  Priors ranges_;  ///< For missing priors, until they are found.
  std::set<std::string> missing_;
  NoiseChooser chooser_;
  bool judges_far_rows_ = false;
  Completion result_;
};

}  // namespace

Completion complete(const language::Syntax& written, const Table& table, model::Contents contents,
                    const Options& options, const FarRows* far_rows) {
  return Completer(written, table, contents, options).run(far_rows);
}

}  // namespace inlier::defaults
