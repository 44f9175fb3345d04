// Text tables whose heads declare their columns. Each gives nothing for text of another kind.
#pragma once

#include <optional>
#include <string_view>

#include "table/text/head.hpp"
#include "table/text/layout.hpp"

namespace inlier::table {

std::optional<Layout> ecsv_layout(const Head& head);
std::optional<Layout> ipac_layout(const Head& head);
/// A byte-by-byte description with its rows below it, as in the AAS journals.
std::optional<Layout> cds_layout(const Head& head);
/// For a file of rows alone, if a CDS ReadMe describes it.
std::optional<Layout> cds_layout(const Head& read_me, std::string_view file_name);

}  // namespace inlier::table
