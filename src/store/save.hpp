// The parts of saving a fit that saving a comparison shares.
#pragma once

#include "report/pages.hpp"
#include "store/destination.hpp"

namespace inlier::store {

/// Those of any page and its figures.
std::vector<std::string> all_page_paths();

Destination fit_destination(const std::filesystem::path& folder, bool with_evidence,
                            const FigureOptions& figures);

/// All but the page and its figures, with `prefix` before each path.
void write_results(const Fit& fit, const std::string& prefix, StagedFolder& staged,
                   const std::atomic<bool>* interrupt);

}  // namespace inlier::store
