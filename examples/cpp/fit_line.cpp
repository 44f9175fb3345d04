// Fits a line to a table with columns x, y and yerr, and lists the outliers.
#include <inlier/inlier.hpp>
#include <iostream>

int main(int count, char** words) {
  try {
    const inlier::Table table = inlier::Table::read(count > 1 ? words[1] : "line_outlier.dat");
    const inlier::Model model(R"(
        slope ~ uniform(0, 100)
        intercept ~ uniform(0, 100)
        spread ~ half_normal(100)
        fraction ~ uniform(0, 0.5)
        y ~ slope*x + intercept + outliers(normal(0, yerr), normal(0, spread), fraction))");
    const inlier::Fit fit = inlier::fit(table, model);

    const inlier::Estimate& slope = fit.parameter("slope");
    std::cout << "slope " << slope.mean << " ± " << slope.sd << "\noutliers:";
    for (const inlier::Outlier& outlier : fit.outliers()) std::cout << ' ' << outlier.row;
    std::cout << '\n';
    return fit.verdict().ok ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
