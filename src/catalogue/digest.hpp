// Gathers the overview of a catalogue from its groups.
#pragma once

#include "inlier/catalogue.hpp"

namespace inlier::catalogue {

class Digest {
 public:
  explicit Digest(Catalogue heading);

  /// For every group, in order.
  void add(const GroupResult& result);
  Catalogue finish() &&;

 private:
  void add_concerns(const GroupResult& result, const std::string& label);
  void add_note(const std::string& note, const std::string& label);
  void add_parameters(const GroupResult::OfModel& model, bool sampled);

  Catalogue catalogue_;
  std::size_t seen_ = 0;
};

}  // namespace inlier::catalogue
