// Numbers with as many digits as their error resolves.
#pragma once

#include <string>

namespace inlier {

/// Rounded at the second significant digit of `error`; in exponent form if very large or small.
/// An error of zero gives six significant digits, and a NaN gives "-".
std::string resolved(double value, double error);

/// The error itself, in the same form as the mean that it follows.
std::string resolved_error(double mean, double sd);

/// A value as `resolved` gives it, but in the same form as its companion.
std::string resolved_beside(double companion, double value, double error);

/// "1.23 ± 0.45".
std::string with_error(double value, double error);

/// "3.0 ms" or "1.5 s".
std::string duration(double seconds);

}  // namespace inlier
