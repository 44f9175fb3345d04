// Where the groups' rows come from: one table, or many files.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "catalogue/labels.hpp"
#include "inlier/groups.hpp"

namespace inlier::catalogue {

/// The rows of one group, in the order in which they stand in their table.
struct Members {
  std::shared_ptr<const Table> table;
  std::vector<std::uint32_t> rows;
  std::string name;                ///< For messages.
  std::vector<std::string> notes;  ///< Those of the table, if it has no other group.
};

class Source {
 public:
  /// It may be called on any thread, and throws `Error` for a file that cannot be read.
  using Loader = std::function<Members()>;
  /// Neighbouring rows of a table that are all in one group, or all in none.
  struct Run {
    const Table& table;
    std::size_t first = 0;
    std::size_t count = 0;
    std::optional<std::size_t> group;
    const Label& label;
  };

  virtual ~Source() = default;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual Label label(std::size_t group) const = 0;
  /// For one thread at a time. It is quickest for groups in ascending order.
  [[nodiscard]] virtual std::function<Loader(std::size_t)> cursor() const = 0;
  /// Every row, in the order of the input.
  virtual void for_each_run(const std::function<void(const Run&)>& visit) const = 0;
  /// It changes with any cell that a model with these names could read.
  [[nodiscard]] virtual std::uint32_t checksum(std::span<const std::string> names) const = 0;
  /// Whether results in this folder would replace the input, or pass for more of it.
  [[nodiscard]] virtual bool clashes_with(const std::filesystem::path& folder) const = 0;
  /// The table that all groups share; null if each has its own.
  [[nodiscard]] virtual const Table* shared_table() const { return nullptr; }

  std::string name;
  std::vector<std::string> by;  ///< The names of a label's cells.
  std::vector<std::string> notes;
};

/// The columns that a model with these names could read: those named, and then any errors.
std::vector<const Column*> columns_for(const Table& table, std::span<const std::string> names);

}  // namespace inlier::catalogue
