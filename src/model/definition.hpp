// A model with its names bound and its expressions in a graph. It knows the table's columns but
// none of their values. Parameter leaves stand for the parameters as the user wrote them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "gp/kernel.hpp"
#include "graph/combined.hpp"
#include "language/source.hpp"

namespace inlier::model {

using graph::Expr;
using language::Span;

/// What a model's text holds.
enum class Contents : std::uint8_t {
  whole,
  baseline,    ///< The same, or observations with no parameter at all, to compare others with.
  priors,      ///< For a likelihood function.
  condition,   ///< To select rows by.
  simulation,  ///< The left sides are yet to be drawn.
};

/// Stands for the row number wherever a table column may stand.
inline constexpr std::size_t row_number = std::numeric_limits<std::size_t>::max();

/// The table columns whose distinct values number a vector's elements.
using Grouping = std::vector<std::size_t>;

/// What a column leaf reads.
struct ColumnSource {
  enum class Kind : std::uint8_t {
    numbers,
    has_label,
    same_label,
    limit_side,
    level,     ///< A number for each distinct value.
    position,  ///< In the column's matrix of correlations.
  };
  Kind kind = Kind::numbers;
  std::size_t column = 0;
  std::size_t other = 0;  ///< For `same_label`.
  std::string label;      ///< For `has_label`.
  Span span;
  bool optional = false;  ///< A row is fitted even if this is missing from it.
};

/// One level of a grouping, as in offset["HARPS"].
struct Pin {
  Grouping grouping;
  std::vector<std::string> labels;
  Span span;
};

/// What an input leaf reads.
struct Input {
  enum class Kind : std::uint8_t {
    pinned,        ///< Column source `source`, at level `pin`.
    lookup,        ///< The handle of `Definition::lookups[source]`.
    correlations,  ///< The handle of those of table column `source`.
  };
  std::size_t source = 0;
  std::size_t pin = 0;
  Kind kind = Kind::pinned;
};

/// The points that interp(…) joins: every row that has both.
struct Points {
  Expr x;
  Expr y;
  Span span;
};

enum class Rule : std::uint8_t { finite, positive, non_negative, probability, count, holds };

/// A condition on an argument or an observed value, kept so that a failure can be named.
struct Requirement {
  Expr value;
  Rule rule = Rule::finite;
  std::string what;  ///< "the sd of normal"; for `Rule::holds`, the whole complaint.
  Span span;
  std::string argument;  ///< "sd", if it is one of a distribution.
};

/// What every statement that adds to the log density has.
struct Factor {
  Span span;
  graph::Terms terms;
  std::optional<std::size_t> plate;
  std::vector<Requirement> requirements;
};

/// A parameter, a vector of them, or one element of a vector. Its position is its leaf's number.
struct Unknown : Factor {
  /// The last case whose condition holds applies; the first applies otherwise.
  struct Case {
    Expr condition;
    graph::DistributionPtr prior;
  };
  /// The element of `vector` at `pin`. It adds nothing to the density.
  struct Element {
    std::size_t vector = 0;
    std::size_t pin = 0;
  };

  std::string name;
  Expr leaf;
  Grouping grouping;
  std::vector<Case> cases;
  graph::Support restriction;  ///< From `require`.
  std::optional<Element> element;
  bool is_jeffreys = false;  ///< Its prior is flat here, and shares a factor with others that are.
  bool is_vague = false;

  [[nodiscard]] bool is_vector() const { return !grouping.empty(); }
  /// Whether its prior says nothing of where the posterior lies, so that starts come from the data.
  [[nodiscard]] bool is_flat() const {
    return is_jeffreys || is_vague || !cases.front().prior->proper();
  }
  /// Under its first prior.
  [[nodiscard]] graph::Support bounds() const {
    return intersection(cases.front().prior->support(), restriction);
  }
  [[nodiscard]] bool has_improper_case() const {
    return std::ranges::any_of(cases, [](const Case& option) { return !option.prior->proper(); });
  }
  /// Whether its prior has no normalised density of its own.
  [[nodiscard]] bool has_flat_case() const { return is_jeffreys || has_improper_case(); }
};

/// A curve or a part of one: what can be predicted.
struct Term {
  std::string name;
  Expr value;
  std::vector<gp::Process> processes;  ///< Added to `value`.

  [[nodiscard]] std::vector<Expr> expressions() const {
    std::vector<Expr> all = gp::expressions_of(processes);
    all.push_back(value);
    return all;
  }
};

/// The true value behind a noisy input.
struct Measurement {
  Expr marker;  ///< It has the value of its operand, the measured one, but is a node of its own.
  Expr error;
  Expr rho;
  Expr mean;  ///< With `sd`, of the population of true values.
  Expr sd;
  graph::DistributionPtr shape;  ///< Normals, which `sd` scales and `mean` shifts.
  std::vector<Requirement> requirements;
  Span span;
};

/// 1 in the rows whose value is only such a limit, and 0 in the others. Both may be unset.
struct Limits {
  Expr upper;
  Expr lower;
  Expr threshold;  ///< The limit of those rows, if it is not their own value.

  [[nodiscard]] bool any() const { return static_cast<bool>(upper); }
  void include(const Limits& more) {
    if (more.any())
      *this = any() ? Limits{max(upper, more.upper), max(lower, more.lower),
                             threshold ? threshold : more.threshold}
                    : more;
  }
};

/// observed ~ curve + processes + noise. Observation i has plate i. With a Gaussian process its
/// rows are not independent, and `terms`, which leave the process out, are not its likelihood.
struct Observation : Factor {
  std::string name;
  Expr observed;
  Expr curve;
  std::vector<gp::Process> processes;
  graph::DistributionPtr noise;  ///< Of a point that is no limit, and whose inputs are exact.
  Limits limits;
  double weight = 1;  ///< The power of its likelihood, from tempered(…). `terms` leave it out.
  Expr to_inclusive;  ///< What turns a strict limit on a count, as in <5, into the next count; or
                      ///< unset.
  std::vector<Measurement> measured;
  graph::Terms input_terms;  ///< The density of the measured inputs; `terms` is given those.
  /// A good point, once its measured inputs are allowed for.
  struct Blurred {
    Expr residual;
    Expr variance;
    Expr variance_from_bending;
  };
  std::optional<Blurred> blurred;
  Expr outlier_probability;  ///< Unset if the noise allows for none.

  [[nodiscard]] bool is_mixture() const { return graph::components(noise).size() > 1; }
  [[nodiscard]] Expr location() const { return curve + noise->location(); }
  /// With the errors that rows share, which are processes too.
  [[nodiscard]] Term all_but_noise() const { return {name, location(), processes}; }
  [[nodiscard]] Term whole_curve() const {
    Term all = all_but_noise();
    std::erase_if(all.processes, std::mem_fn(&gp::Process::is_error));
    return all;
  }
  [[nodiscard]] std::vector<gp::Process> shared_errors() const {
    std::vector<gp::Process> all = processes;
    std::erase_if(all, std::not_fn(&gp::Process::is_error));
    return all;
  }
  /// How one good point lies about the curve, its share of those errors included.
  [[nodiscard]] graph::DistributionPtr good_noise() const {
    const graph::DistributionPtr own = graph::good_part(noise);
    const std::vector<gp::Process> shared = shared_errors();
    const graph::DistributionPtr wider =
        shared.empty() ? nullptr : own->widened(gp::variance(shared));
    return wider ? wider : own;
  }
  /// All that the noise of a good point reads. Any number will do in place of the point.
  [[nodiscard]] std::vector<Expr> good_noise_expressions() const {
    return graph::good_part(noise)->log_density(curve.constant(0.5));
  }
};

/// A named expression that is reported with the parameters.
struct Quantity {
  std::string name;
  Span span;
  Expr value;
  Grouping grouping;
  std::optional<std::size_t> plate;
};

/// One call of a shape from the library.
struct ShapeUse {
  std::string name;
  Expr value;
  /// A plain formula in which each argument does what it does in the shape. It is never evaluated
  /// as a curve, but read for periods, places and widths. Unset if the shape is plain enough.
  Expr sketch;
  std::map<std::string, Expr> arguments;  ///< Those that were given.
  std::vector<Requirement> requirements;

  /// Unset if it was not given.
  [[nodiscard]] Expr operator[](const std::string& argument) const {
    return arguments.contains(argument) ? arguments.at(argument) : Expr();
  }
};

/// A parameter whose prior is even over one turn, after which the whole model repeats.
struct Angle {
  std::size_t unknown = 0;
  double low = 0;
  double turn = 0;
  std::optional<std::size_t> eccentricity;  ///< With which it makes a point in a disc.
};

struct Definition {
  language::Source source;
  std::unique_ptr<graph::Graph> graph = std::make_unique<graph::Graph>();
  std::vector<ColumnSource> columns;
  std::vector<Pin> pins;
  std::vector<Input> inputs;
  std::vector<Points> lookups;
  std::vector<ShapeUse> shapes;  ///< Inner ones first.
  std::vector<Angle> angles;
  std::vector<Measurement> measurements;
  std::vector<Unknown> unknowns;
  std::vector<Observation> observations;
  std::vector<Factor> walls;  ///< Those of `require` that are no bound on a single parameter.
  std::vector<Quantity> quantities;
  std::vector<Term> terms;  ///< Every named expression.
  Expr known_outlier;       ///< Unset if the model marks none.
  std::size_t plates = 0;
  std::unordered_map<graph::Id, Span> written_at;

  /// The priors, then the walls, then the observations.
  [[nodiscard]] std::vector<const Factor*> factors() const {
    std::vector<const Factor*> all;
    for (const Unknown& unknown : unknowns) {
      if (!unknown.element) all.push_back(&unknown);
    }
    for (const Factor& wall : walls) all.push_back(&wall);
    for (const Observation& observation : observations) all.push_back(&observation);
    return all;
  }
};

}  // namespace inlier::model
