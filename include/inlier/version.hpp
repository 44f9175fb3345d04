#pragma once

#include <string_view>

namespace inlier {

std::string_view version();

}  // namespace inlier
