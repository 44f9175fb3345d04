// A model with its defaults filled in, against its table.
#pragma once

#include "defaults/complete.hpp"
#include "inlier/model.hpp"
#include "model/problem.hpp"

namespace inlier::fitting {

struct Completed {
  Completed(const Table& table, const Model& written, const Options& options,
            model::Contents contents = model::Contents::whole,
            const defaults::FarRows* far_rows = nullptr);

  /// Why it can have no evidence, as the text of an error; nothing if it can.
  [[nodiscard]] std::optional<std::string> obstacle_to_evidence() const;

  defaults::Completion completion;  ///< Its verdict has the notes on unused columns too.
  Model model;
  model::Problem problem;
};

}  // namespace inlier::fitting
