// All of inlier's public interface.
#pragma once

#include "inlier/by_draw.hpp"
#include "inlier/catalogue.hpp"
#include "inlier/check.hpp"
#include "inlier/compare.hpp"
#include "inlier/error.hpp"
#include "inlier/figure.hpp"
#include "inlier/fit.hpp"
#include "inlier/groups.hpp"
#include "inlier/likelihood.hpp"
#include "inlier/model.hpp"
#include "inlier/options.hpp"
#include "inlier/prediction.hpp"
#include "inlier/progress_bar.hpp"
#include "inlier/summary.hpp"
#include "inlier/table.hpp"
#include "inlier/version.hpp"
