#include "model/problem.hpp"

#include "model/define.hpp"
#include "model/dependencies.hpp"
#include "model/faults.hpp"
#include "model/levels.hpp"

namespace inlier::model {
namespace {

const Likelihood& uncalled() {
  static const Likelihood none;
  return none;
}

}  // namespace

Problem::Problem(const language::Syntax& syntax, Table rows, Contents contents,
                 std::size_t new_rows)
    : table(std::move(rows)),
      definition(define(syntax, table, contents)),
      binding(bind(definition, table, table.rows() - new_rows)) {
  check_data(*this);
}

Problem::Problem(const language::Syntax& priors, const Likelihood& likelihood)
    : table("the likelihood function", {}, {}),
      definition(define(priors, table, Contents::priors)),
      binding(bind(definition, table, 0)),
      function(&likelihood) {}

Problem::Problem(const language::Syntax& priors) : Problem(priors, uncalled()) {}

std::vector<bool> Problem::rows_with(std::span<const Expr> expressions) const {
  return complete_rows(table, needed_columns(definition, dependencies(definition, expressions)));
}

std::string Problem::element_name(const std::string& name, const Grouping& grouping,
                                  std::optional<std::size_t> plate, std::size_t i) const {
  return grouping.empty() ? name
                          : name + "[" + level_label(table, grouping, rows_of(plate)[i]) + "]";
}

}  // namespace inlier::model
