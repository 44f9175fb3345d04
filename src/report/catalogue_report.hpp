// What is said and drawn of a catalogue, in text and on its page.
#pragma once

#include "inlier/catalogue.hpp"
#include "report/pages.hpp"

namespace inlier::report {

std::vector<std::string> catalogue_paths();
Files catalogue_files(const Catalogue& catalogue);

}  // namespace inlier::report
