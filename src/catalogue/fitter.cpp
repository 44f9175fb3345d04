#include "catalogue/fitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "fit/contents.hpp"
#include "fit/prepared.hpp"
#include "inlier/error.hpp"
#include "language/printer.hpp"
#include "model/selection.hpp"

namespace inlier {
namespace catalogue {
namespace {

constexpr std::size_t most_attempts = 3;
// A few hopeless groups would otherwise take longer than all the rest.
constexpr std::uint64_t most_evaluations_before_the_last = 2'000'000;
constexpr std::size_t most_groups_checked = 100;

// Without the columns that make the groups, which are no input.
Table candidates_in(const Table& table, const Source& source) {
  Table::Origin origin = table.origin();
  const auto is_label = [&](const std::string& name) {
    return source.shared_table() != nullptr && std::ranges::contains(source.by, name);
  };
  std::erase_if(origin.columns, is_label);
  Table fewer(source.shared_table() != nullptr ? source.name : table.source(), {}, {}, origin);
  for (std::size_t i = 0; i < table.columns(); ++i) {
    if (!is_label(table.column(i).name)) fewer.add(table.column(i));
  }
  return fewer;
}

Model line_for(const Source& source, const Defaults& choices) {
  const auto cursor = source.cursor();
  for (std::size_t group = 0;; ++group) {
    try {
      const Members members = cursor(group)();
      return Model::line(candidates_in(members.table->part(members.rows, members.name), source),
                         choices);
    } catch (const Error&) {
      if (group + 1 == std::min(source.size(), most_groups_checked)) throw;
    }
  }
}

// A group may lack a label that the model asks for, but not the whole table.
void refuse_misspelt_labels(const language::Node& node, const Table& table) {
  using Kind = language::Node::Kind;
  const auto has = [&](Kind kind) {
    return std::ranges::contains(node.children, kind, &language::Node::kind);
  };
  if (node.kind == Kind::comparison && node.children.size() == 2 && has(Kind::text) &&
      has(Kind::name)) {
    model::evaluate(table, language::print(node), "the model");
  }
  for (const language::Node& child : node.children) refuse_misspelt_labels(child, table);
}

void refuse_processes(const language::Node& node, const language::Source& text) {
  if (node.kind == language::Node::Kind::call && node.word == "gp") {
    text.fail(node.span, "--device gpu cannot fit a Gaussian process; use --device cpu");
  }
  for (const language::Node& child : node.children) refuse_processes(child, text);
}

// The seed stays, so that trouble which a search has found is not lost by chance.
Options with_more_care(Options options, const Evidence* evidence) {
  const auto raised = [](std::size_t value, std::size_t factor, std::size_t most) {
    return static_cast<int>(std::min(value * factor, most));
  };
  constexpr std::size_t most_draws = 10'000'000;
  constexpr std::size_t most_live_points = 100'000;
  options.warmup = raised(std::max(options.warmup.value_or(0), 100), 4, most_draws);
  if (options.draws) {
    options.draws = raised(*options.draws, 2, most_draws);
  } else {
    // The budget of evaluations grows with it.
    options.ess = raised(options.ess.value_or(1000), 2, most_draws);
  }
  if (evidence != nullptr && evidence->live_points > 0) {
    options.live_points = raised(evidence->live_points, 3, most_live_points);
  }
  return options;
}

const Verdict& verdict_of(const Fit& fit) { return fit.verdict(); }
const Verdict& verdict_of(const Comparison& comparison) { return comparison.verdict; }

std::vector<Fit*> fits_in(Fit& fit) { return {&fit}; }
std::vector<Fit*> fits_in(Comparison& comparison) {
  std::vector<Fit*> fits;
  for (Comparison::Entry& entry : comparison.models) fits.push_back(&entry.fit);
  return fits;
}

const Evidence* largest_run(std::span<Fit* const> fits) {
  const Evidence* largest = nullptr;
  for (const Fit* fit : fits) {
    const std::optional<Evidence>& own = fit->evidence();
    if (own && (largest == nullptr || own->live_points > largest->live_points)) largest = &*own;
  }
  return largest;
}

template <typename Prepared>
auto tried(const Prepared& prepared, const Arrangement& arrangement, Options options,
           gpu::Queue* gpu) {
  Tried outcome{prepared.run(options, gpu)};
  std::vector<std::uint64_t> spent(fits_in(outcome.result).size());
  const auto deserves_another = [&] {
    const auto is_cheap = [](const Fit* fit) {
      return fit->sampler().evaluations < most_evaluations_before_the_last;
    };
    // More draws would not bring the curve nearer to the rows.
    const auto is_of_sampling = [](const Diagnostic& one) {
      return one.severity == Diagnostic::Severity::problem && one.code != "poor_fit";
    };
    return std::ranges::any_of(verdict_of(outcome.result).diagnostics, is_of_sampling) &&
           prepared.may_be_sound() &&
           (outcome.attempts == 1 || std::ranges::all_of(fits_in(outcome.result), is_cheap));
  };
  for (; outcome.attempts < most_attempts && deserves_another(); ++outcome.attempts) {
    const std::vector<Fit*> fits = fits_in(outcome.result);
    options = with_more_care(std::move(options), largest_run(fits));
    try {
      auto next = prepared.run(options, gpu);
      for (std::size_t i = 0; i < fits.size(); ++i) spent[i] += fits[i]->sampler().evaluations;
      outcome.result = std::move(next);
    } catch (const gpu::Fault&) {
      throw;
    } catch (const Error&) {
      break;  // So many draws cannot be held.
    }
  }
  const std::vector<Fit*> fits = fits_in(outcome.result);
  for (std::size_t i = 0; i < fits.size(); ++i) {
    Fit::Contents contents = fits[i]->contents();
    arrangement.restore(contents);
    contents.sampler.evaluations += spent[i];
    *fits[i] = Fit(std::make_shared<const Fit::Contents>(std::move(contents)));
  }
  return outcome;
}

}  // namespace

Fitter::Fitter(const Source& source, std::span<const Model> models, const Options& options)
    : source_(source), models_(std::from_range, models), names_(options.defaults.names()) {
  options.validate();
  if (models_.empty()) models_.push_back(line_for(source, options.defaults));
  for (const Model& model : models_) names_.append_range(model.names());
  for (const Model& model : models_) {
    for (const language::Statement& statement : model.syntax().statements) {
      if (options.device == Device::gpu) refuse_processes(statement.right, model.syntax().source);
    }
  }
  const Table* table = source.shared_table();
  if (table == nullptr) return;
  const auto is_correlated = [&](std::size_t i) {
    return table->column(i).correlations != nullptr;
  };
  if (!table->origin().members.empty() ||
      std::ranges::any_of(std::views::iota(0UZ, table->columns()), is_correlated)) {
    throw Error("a catalogue is made from one table, with no --data or --covariance");
  }
  refuse_doubtful_cells(*table, names_);
  for (const Model& model : models_) {
    for (const language::Statement& statement : model.syntax().statements) {
      refuse_misspelt_labels(statement.right, *table);
    }
  }
}

void Fitter::check(const Options& options, bool has_every_group) {
  const auto cursor = source_.cursor();
  const std::size_t count = std::min(source_.size(), most_groups_checked);
  std::vector<std::string> reasons;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t group = i * source_.size() / count;
    Options own = options;
    own.seed = seed_for(source_.label(group), options.seed);
    try {
      const Arrangement rows = arrange(cursor(group)());
      if (models_.size() == 1) {
        const fitting::PreparedFit fit(rows.table(), models_.front(), own);
      } else {
        const fitting::PreparedComparison comparison(rows.table(), models_, own);
      }
      return;
    } catch (const Error& error) {
      reasons.emplace_back(error.what());
    }
  }
  // A fault in a group's rows names the group.
  const bool all_alike = std::ranges::count(reasons, reasons.front()) == std::ssize(reasons);
  if (all_alike && (has_every_group || count > 1)) throw Error(reasons.front());
  if (has_every_group && count == source_.size()) {
    throw Error("no group can be fitted. The first: " + reasons.front());
  }
}

Crowd* Fitter::choose_device(const Options& options, const Workers& workers, gpu::Card* card) {
  if (options.device == Device::cpu) return nullptr;
  gpu_ = std::make_unique<gpu::Queue>(card != nullptr ? *card : gpu::first_card(), workers);
  return &gpu_->crowd;
}

Arrangement Fitter::arrange(const Members& members) const {
  if (source_.shared_table() == nullptr) refuse_doubtful_cells(*members.table, names_);
  return {members, names_};
}

Tried<Fit> Fitter::fit(const Members& members, const Label& label, Options options) {
  options.seed = seed_for(label, options.seed);
  const Arrangement rows = arrange(members);
  return tried(fitting::PreparedFit(rows.table(), models_.front(), options, &programs_), rows,
               options, gpu_.get());
}

Tried<Comparison> Fitter::compare(const Members& members, const Label& label, Options options) {
  options.seed = seed_for(label, options.seed);
  const Arrangement rows = arrange(members);
  Tried<Comparison> outcome =
      tried(fitting::PreparedComparison(rows.table(), models_, options, &programs_), rows, options,
            gpu_.get());
  for (Comparison::Entry& entry : outcome.result.models) rows.restore(entry.loo.by_row);
  return outcome;
}

}  // namespace catalogue

Fit fit_group(const Groups& groups, std::string_view label, std::span<const Model> model,
              const Options& options) {
  if (model.size() > 1) throw Error("fit_group takes one model, and compare_group several");
  const catalogue::Source& source = groups.source();
  const std::size_t group = groups.find(label);
  const Workers workers(1, options.interrupt);
  catalogue::Fitter fitter(source, model, options);
  fitter.choose_device(options, workers);
  return fitter.fit(source.cursor()(group)(), source.label(group), options).result;
}

Comparison compare_group(const Groups& groups, std::string_view label,
                         std::span<const Model> models, const Options& options) {
  const catalogue::Source& source = groups.source();
  const std::size_t group = groups.find(label);
  const Workers workers(1, options.interrupt);
  catalogue::Fitter fitter(source, models, options);
  fitter.choose_device(options, workers);
  return fitter.compare(source.cursor()(group)(), source.label(group), options).result;
}

}  // namespace inlier
