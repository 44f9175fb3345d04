#include "inlier/version.hpp"

namespace inlier {

std::string_view version() { return INLIER_VERSION; }

}  // namespace inlier
