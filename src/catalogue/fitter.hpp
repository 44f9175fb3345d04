// Fits any one group of a catalogue, and tries again with more care if it must.
#pragma once

#include "catalogue/arrangement.hpp"
#include "gpu/queue.hpp"
#include "graph/program_cache.hpp"
#include "inlier/catalogue.hpp"

namespace inlier::catalogue {

template <typename Result>
struct Tried {
  Result result;
  std::size_t attempts = 1;
};

/// Several threads may share one.
class Fitter {
 public:
  /// With no model it takes the default line.
  Fitter(const Source& source, std::span<const Model> models, const Options& options);

  [[nodiscard]] const std::vector<Model>& models() const { return models_; }
  /// All that the models and the options may read as columns.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const graph::ProgramCache& programs() const { return programs_; }

  /// Throws `Error` if the fault lies with the model or the options, and not with some groups.
  void check(const Options& options, bool has_every_group);

  /// These two throw `Error` if it cannot be fitted.
  Tried<Fit> fit(const Members& members, const Label& label, Options options);
  Tried<Comparison> compare(const Members& members, const Label& label, Options options);

  /// If the options ask for a GPU, later fits run on this card, or on the first if it is null.
  /// Returns the crowd whose threads should call them, or null for the CPU.
  Crowd* choose_device(const Options& options, const Workers& workers, gpu::Card* card = nullptr);

 private:
  [[nodiscard]] Arrangement arrange(const Members& members) const;

  const Source& source_;
  std::vector<Model> models_;
  std::vector<std::string> names_;
  graph::ProgramCache programs_;
  std::unique_ptr<gpu::Queue> gpu_;
};

}  // namespace inlier::catalogue
