// Cholesky's factorisation and its companions, on matrices stored as panels of rows.
//
// A panel holds a few rows, column after column, which is the order in which a register tile reads
// them; so nothing is ever repacked. An entry is `width` numbers, one for each parameter set.
#pragma once

#include <bit>
#include <cstddef>

#include "simd/kernels.hpp"

namespace inlier::simd {

struct PanelLayout {
  std::size_t height = 1;  ///< Rows in a panel: a power of two.
  std::size_t rows = 0;
  std::size_t columns = 0;  ///< 0 for a lower triangle, whose panels end with their diagonal block.

  [[nodiscard]] std::size_t panels() const { return (rows + height - 1) / height; }
  [[nodiscard]] std::size_t columns_of(std::size_t panel) const {
    return columns == 0 ? height * (panel + 1) : (columns + height - 1) & ~(height - 1);
  }
  /// These three count entries.
  [[nodiscard]] std::size_t start(std::size_t panel) const {
    return columns == 0 ? height * height * (panel * (panel + 1) / 2)
                        : height * columns_of(0) * panel;
  }
  [[nodiscard]] std::size_t at(std::size_t row, std::size_t column) const {
    return start(row >> std::countr_zero(height)) + column * height + (row & (height - 1));
  }
  [[nodiscard]] std::size_t size() const { return start(panels()); }

  /// Calls visit(row, column) for each entry in the order stored, the padding included.
  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t panel = 0; panel < panels(); ++panel) {
      for (std::size_t column = 0, end = columns_of(panel); column < end; ++column) {
        for (std::size_t i = 0; i < height; ++i) visit(panel * height + i, column);
      }
    }
  }
};

/// The padding may hold anything, and never reaches a real entry.
struct Panels {
  double* data = nullptr;  ///< Aligned like a `Buffer`.
  PanelLayout layout;
  bool upper = false;  ///< Each row is zero left of the diagonal, where whole panels are not read.
};

struct PanelRoutines {
  std::size_t height = 1;
  /// Replaces the first `columns` columns of a triangle A by those of L, where L·Lᵀ = A, with each
  /// diagonal entry inverted. Further rows b become b·L⁻ᵀ. NaN marks a matrix that is not positive.
  void (*factorise)(const Panels& triangle, std::size_t columns) = nullptr;
  /// B ← B·L⁻ᵀ.
  void (*solve)(const Panels& factor, const Panels& rows) = nullptr;
  /// C ← C − B·Bᵀ.
  void (*subtract_gram)(const Panels& triangle, const Panels& rows) = nullptr;
  /// For each row b, its padding included: b·vector and b·b.
  void (*project)(const Panels& rows, const double* vector, double* products,
                  double* squares) = nullptr;
};

/// `width` is 1 or the set's lanes.
PanelRoutines panel_routines(std::size_t width,
                             const InstructionSet& set = chosen_instruction_set());

}  // namespace inlier::simd
