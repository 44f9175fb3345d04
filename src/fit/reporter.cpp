#include "fit/reporter.hpp"

#include <algorithm>
#include <numeric>

namespace inlier::fitting {
namespace {

struct Reported {
  const std::string* name;
  const model::Grouping* grouping;
  graph::Expr value;
  std::optional<std::size_t> plate;
  std::size_t written_at;
  bool derived;
};

std::vector<Reported> reported(const model::Problem& problem) {
  std::vector<Reported> all;
  for (const model::Block& block : problem.binding.blocks) {
    const model::Unknown& unknown = problem.definition.unknowns[block.unknown];
    all.push_back(
        {&unknown.name, &unknown.grouping, unknown.leaf, unknown.plate, unknown.span.begin, false});
  }
  for (const model::Quantity& quantity : problem.definition.quantities) {
    all.push_back({&quantity.name, &quantity.grouping, quantity.value, quantity.plate,
                   quantity.span.begin, true});
  }
  return all;
}

}  // namespace

model::VectorFunction reporter(const model::Problem& problem, model::Coordinates& coordinates,
                               const Workers& workers) {
  std::vector<model::VectorFunction::Part> parts;
  for (const Reported& item : reported(problem)) {
    parts.push_back({coordinates(item.value), item.plate});
  }
  return {problem, std::move(parts), workers};
}

model::VectorFunction reporter(const model::Problem& problem, const Workers& workers) {
  std::vector<model::VectorFunction::Part> parts;
  for (const Reported& item : reported(problem)) parts.push_back({item.value, item.plate});
  return {problem, std::move(parts), workers};
}

model::VectorFunction coordinates_of_parameters(const model::Problem& problem,
                                                const model::Coordinates& coordinates,
                                                const Workers& workers) {
  return {problem,
          for_each_parameter(problem, [&](std::size_t i) { return coordinates.inverse(i); }),
          workers};
}

std::vector<Estimate> named_estimates(const model::Problem& problem) {
  std::vector<Estimate> estimates;
  for (const Reported& item : reported(problem)) {
    for (std::size_t i = 0; i < problem.rows_of(item.plate).count; ++i) {
      estimates.push_back({.name = problem.element_name(*item.name, *item.grouping, item.plate, i),
                           .vector = item.plate ? *item.name : "",
                           .derived = item.derived});
    }
  }
  return estimates;
}

std::vector<std::size_t> written_order(const model::Problem& problem) {
  std::vector<std::size_t> written_at;
  for (const Reported& item : reported(problem)) {
    written_at.insert(written_at.end(), problem.rows_of(item.plate).count, item.written_at);
  }
  std::vector<std::size_t> order(written_at.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return written_at[i]; });
  return order;
}

NameRoles name_roles(const model::Problem& problem) {
  NameRoles roles;
  for (const std::size_t column : problem.binding.columns) {
    roles.columns.push_back(problem.table.column(column).name);
  }
  std::vector<Reported> all = reported(problem);
  std::ranges::sort(all, {}, &Reported::written_at);
  for (const Reported& item : all) {
    if (!item.derived) roles.parameters.push_back(*item.name);
  }
  return roles;
}

}  // namespace inlier::fitting
