// A fit or a comparison whose input has been completed and checked, and has yet to be sampled.
#pragma once

#include <algorithm>
#include <deque>

#include "fit/completed.hpp"
#include "fit/run_fit.hpp"
#include "inlier/compare.hpp"

namespace inlier::fitting {

/// Both throw `Error` on bad input. `run` takes the same options, but for the effort of sampling.
class PreparedFit {
 public:
  PreparedFit(const Table& table, const Model& model, const Options& options,
              graph::ProgramCache* programs = nullptr);
  [[nodiscard]] Fit run(const Options& options, gpu::Queue* gpu = nullptr) const;
  /// False if the data leave the model open in a way that no sampling would mend.
  [[nodiscard]] bool may_be_sound() const { return whole_.completion.verdict.ok; }

 private:
  Clock::time_point began_ = Clock::now();
  Completed whole_;
};

class PreparedComparison {
 public:
  PreparedComparison(const Table& table, std::span<const Model> models, const Options& options,
                     graph::ProgramCache* programs = nullptr);
  [[nodiscard]] Comparison run(const Options& options, gpu::Queue* gpu = nullptr) const;
  [[nodiscard]] bool may_be_sound() const {
    return std::ranges::all_of(wholes_, [](const auto& one) { return one.completion.verdict.ok; });
  }

 private:
  Verdict verdict_;
  std::deque<Completed> wholes_;
  bool by_evidence_ = true;
};

}  // namespace inlier::fitting
