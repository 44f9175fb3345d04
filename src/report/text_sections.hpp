// The pieces that every text for people shares.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "inlier/check.hpp"

namespace inlier::report {

std::string indented(std::string_view text);
/// "-" for a NaN.
std::string plain(double value, int decimals);

std::string data_line(const Table& table, const std::vector<bool>& used);
std::string verdict_section(const Verdict& verdict, std::string_view line, bool with_notes);

std::string density_line(const Check& check);
std::string_view verdict_line(const Check& check);

}  // namespace inlier::report
