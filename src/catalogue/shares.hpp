// A catalogue fitted in shares by separate processes, and put together again.
#pragma once

#include <string>

#include "inlier/catalogue.hpp"

namespace inlier::catalogue {

/// From some of the groups, before any share is fitted. Throws `Error` for a fault in the model.
void check_before_sharing(const Groups& some, std::span<const Model> models,
                          const Options& options);

/// A line that differs whenever the results would.
std::string opening_of_share(const Groups& groups, std::span<const Model> models,
                             const Options& options);

/// Its opening, and then each group's summary.
std::string fit_share(const Groups& groups, std::span<const Model> models, const Options& options,
                      const std::function<void(const GroupResult&)>& each_group);

/// As if one process had fitted them all.
Catalogue assemble(std::span<const std::string_view> shares,
                   const std::function<void(const GroupResult&)>& each_group);

}  // namespace inlier::catalogue
