// What follows from a group's label alone.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace inlier::catalogue {

using Label = std::vector<std::string>;

/// With commas between its cells, and quotes around any of several that holds one.
std::string text_of(const Label& label);

/// Numbers by their values, and then words, in which g2 comes before g10.
bool comes_before(const Label& first, const Label& second);

std::uint64_t seed_for(const Label& label, std::uint64_t seed);

}  // namespace inlier::catalogue
