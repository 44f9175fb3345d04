// A verdict to JSON and back.
#pragma once

#include "store/json_fields.hpp"

namespace inlier::store {

Json verdict_to_json(const Verdict& verdict);

/// Results saved before 0.10.0 have only messages, which get the code "unclassified".
Verdict verdict_from_json(const nlohmann::json& json);

}  // namespace inlier::store
