// What a catalogue was asked to do, which catalogue.json records so that a change is noticed.
#pragma once

#include <filesystem>

#include "catalogue/fitter.hpp"
#include "store/json_fields.hpp"

namespace inlier::catalogue {

/// With no group counted yet.
Catalogue heading_for(const Source& source, const Fitter& fitter, const Options& options);

/// All that the results depend on, each under the name that a message gives it.
store::Json request_of(const Source& source, const Fitter& fitter, const Options& options);

struct Manifest {
  Catalogue heading;
  store::Json request;

  static Manifest read(const std::filesystem::path& folder);
  static Manifest parse(std::string_view text, const std::filesystem::path& file);
  /// On one line.
  void write(std::ostream& out) const;
  /// What differs from an earlier request, such as "the data" or "--seed".
  [[nodiscard]] std::vector<std::string> changes_from(const Manifest& earlier) const;
};

}  // namespace inlier::catalogue
