// Fits every group on all cores, and passes the results on in order.
#pragma once

#include "catalogue/source.hpp"
#include "gpu/card.hpp"
#include "inlier/catalogue.hpp"

namespace inlier::catalogue {

/// `card` is for options that ask for a GPU. If it is null they get the first.
Catalogue run(const Source& source, std::span<const Model> models, const Options& options,
              const CatalogueOptions& settings, gpu::Card* card = nullptr);

}  // namespace inlier::catalogue
