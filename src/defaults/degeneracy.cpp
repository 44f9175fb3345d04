#include "defaults/degeneracy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "inlier/error.hpp"
#include "language/printer.hpp"
#include "rough/guesses.hpp"
#include "support/text.hpp"
#include "table/columns.hpp"

namespace inlier::defaults {
namespace {

using rough::Index;

// Of a column's length: less than this is new only by rounding.
constexpr double least_new_share = 3e-14;
constexpr int other_places = 8;
constexpr double largest_amplitude = 1e100;

std::vector<std::string> names_of(const rough::Curves& curves, std::span<const Index> slots) {
  std::vector<std::string> names;
  for (const Index slot : slots) names.push_back(in_quotes(curves.name(slot)));
  return names;
}

}  // namespace

std::string hint_from_inputs(const rough::Curves& curves) {
  const model::Problem& problem = curves.problem;
  for (const rough::Curves::Part& part : curves.parts) {
    for (const std::size_t source : part.inputs) {
      const std::size_t column = problem.definition.columns[source].column;
      if (column == model::row_number) continue;
      const rough::Array values =
          rough::values_at(problem, problem.definition.graph->leaf(graph::Op::column, source),
                           {part.rows.size(), 0, part.rows.data()});
      const std::string name = printable(problem.table.column(column).name);
      const double low = values.minCoeff();
      if (values.maxCoeff() == low) {
        return fmt::format(" {} is {} in every row.", in_quotes(name), low);
      }
      if (std::abs(low) > 20 * (values.maxCoeff() - low)) {
        return fmt::format(" '{0}' is far from zero: write ({0} {1} {2}) in its place.", name,
                           low < 0 ? '+' : '-', std::abs(low));
      }
    }
  }
  return "";
}

std::vector<Index> flat_slots(const rough::Curves& curves) {
  std::vector<Index> slots;
  for (Index i = 0; i < curves.size(); ++i) {
    if (curves.unknown(i).is_flat()) slots.push_back(i);
  }
  return slots;
}

std::vector<Index> interchangeable(const rough::Sample& sample, const rough::Vector& position,
                                   const Workers& workers) {
  const rough::Curves& curves = *sample.curves;
  rough::Slopes slopes(sample, workers);
  if (!slopes.move_to(position)) return {};
  std::vector<Index> slots = flat_slots(curves);
  // The place of a step has no slope, but the rows do tell it.
  std::erase_if(slots, [&](Index i) {
    return !slopes.by_slot.col(i).allFinite() ||
           (i >= curves.linear && slopes.by_slot.col(i).isZero(0) && curves.may_jump());
  });
  rough::Matrix columns = rough::Matrix::Zero(sample.size(), std::ssize(slots) + 1);
  columns.leftCols(std::ssize(slots)) = slopes.by_slot(Eigen::indexing::all, slots);
  const rough::Vector lengths = columns.colwise().norm();
  const rough::Triangle triangle(columns, least_new_share);
  for (Index j = 0; j < std::ssize(slots); ++j) {
    if (triangle.counts(j)) continue;
    std::vector<Index> found;
    const rough::Vector shares = triangle.nearest_to(j);
    for (Index k = 0; k <= j; ++k) {
      if (k == j || std::abs(shares[k]) * lengths[k] > 1e-6 * lengths[j]) {
        found.push_back(slots[static_cast<std::size_t>(k)]);
      }
    }
    return found;
  }
  return {};
}

void refuse_too_few_rows(const rough::Curves& curves) {
  const std::vector<Index> slots = flat_slots(curves);
  std::size_t rows = 0;
  bool scale_known = true;
  for (const rough::Curves::Part& part : curves.parts) {
    rows += curves.problem.rows_of(part.observation->plate).count;
    scale_known = scale_known && (part.error || part.observation->noise->discrete());
  }
  if (slots.empty() || rows > slots.size() || (rows == slots.size() && scale_known)) return;
  throw Error(fmt::format(
      "{} has {} to fit, too few for {} ({}){}. Add rows, or give some parameters a prior.",
      curves.problem.table.source(), counted(rows, "row"), counted(slots.size(), "parameter"),
      listed(names_of(curves, slots)), scale_known ? "" : " and the size of the noise"));
}

void refuse_undetermined(const rough::RoughFit& fit, const Draft& draft, const Workers& workers) {
  const rough::Curves& curves = *fit.sample.curves;
  rough::Vector position = fit.solutions.front().position;
  for (Index i = 0; i < curves.linear && curves.size() > curves.linear; ++i) {
    const double size = std::abs(position[i]);
    const std::string hint = size > largest_amplitude || (size > 0 && size < 1 / largest_amplitude)
                                 ? hint_from_inputs(curves)
                                 : "";
    if (hint.empty()) continue;
    throw Error(fmt::format(
        "{} would be {:.0e} or more extreme, near the limit of what a number can hold.{}",
        in_quotes(curves.name(i)), position[i], hint));
  }
  if (interchangeable(fit.sample, position, workers).empty()) return;
  // A rare level may be missing from a sample, and the best fit may lie where a term has died away.
  const rough::Sample whole(curves, all_rows(curves));
  std::vector<Index> slots = interchangeable(whole, position, workers);
  const std::vector<rough::Role> roles = roles_of(curves);
  sampling::Random random(0, sampling::Purpose::rough_starts);
  const rough::Array alike = rough::Array::Ones(whole.size());
  rough::Guesser guesser(whole, roles, alike, random);
  rough::Descent descent(whole, workers);
  const double spread = rough::nonzero_spread(whole.observed);
  for (int i = 0; i < other_places && !roles.empty() && !slots.empty(); ++i) {
    guesser.redraw(position);
    // Equal values could cancel, as the two plateaus of c + (d - c)*shape do.
    for (double& value : position.head(curves.linear)) value = spread * (1 + random.uniform());
    if (!descent.slopes().move_to(position)) continue;
    std::vector<Index> here = interchangeable(whole, position, workers);
    if (here.empty()) return;
    if (here.size() > slots.size()) slots = std::move(here);
  }
  if (slots.empty()) return;

  std::string hint = hint_from_inputs(curves);
  const std::vector<std::string> columns = table::names_in_file(draft.table);
  const std::vector<Index> flat = flat_slots(curves);
  for (const Index slot : flat) {
    const std::string& name = curves.unknown(slot).name;
    const std::string near = name.size() > 1 ? suggestion(name, columns) : "";
    if (!near.empty() && hint.empty()) {
      hint = fmt::format(" {} is no column, so it was taken for a parameter.{}", in_quotes(name),
                         near);
    }
  }
  std::vector<std::string> written;
  std::ranges::transform(columns, std::back_inserter(written), language::print_name);
  if (hint.empty()) {
    hint = fmt::format(" Drop one, or give it a prior. The columns are {}.", listed(written));
  }
  draft.syntax.source.fail(
      curves.unknown(slots.back()).span,
      fmt::format("the data cannot determine {}: {}.{}", listed(names_of(curves, slots)),
                  slots.size() == 1 ? "it has no effect on the curve"
                                    : "a change in one can be undone by the others",
                  hint));
}

}  // namespace inlier::defaults
