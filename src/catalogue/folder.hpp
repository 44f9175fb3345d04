// The folder of a catalogue: claiming it for a run, and opening a finished one.
#pragma once

#include "catalogue/manifest.hpp"
#include "support/descriptor.hpp"

namespace inlier::catalogue {

/// While it lasts, no other run can write there.
class Claim {
 public:
  /// Throws `Error` if the folder holds another request's results, unless they are to go.
  Claim(const std::filesystem::path& folder, const Manifest& manifest, bool restart);

 private:
  Descriptor lock_;
};

}  // namespace inlier::catalogue
