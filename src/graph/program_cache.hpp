// Differentiates and compiles each form of density once, whatever numbers it holds.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "graph/program.hpp"

namespace inlier::graph {

/// Several threads may share one. A program never depends on what was compiled before it.
class ProgramCache {
 public:
  /// Gives `value`, and the gradient of the addends' total by all but the element leaves `fixed`.
  Program with_gradient(Expr value, std::span<const Addend> addends,
                        const std::set<std::size_t>& fixed = {});
  /// How many forms it has met.
  [[nodiscard]] std::size_t compilations() const { return compilations_; }

 private:
  std::mutex mutex_;
  std::map<std::vector<std::uint64_t>, Program> programs_;
  std::size_t compilations_ = 0;
};

}  // namespace inlier::graph
