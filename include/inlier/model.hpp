#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>
#include "inlier/options.hpp"
#include "inlier/table.hpp"

namespace inlier {

namespace language {
struct Syntax;
}

/// A parsed model. Its names get their meanings when it meets a table.
class Model {
 public:
  /// `name` stands for the text in messages.
  explicit Model(std::string text, std::string name = "the model");
  static Model read(const std::filesystem::path& file);
  /// "y ~ slope*x + intercept" in the table's own columns or, if it has just one, "y ~ mean".
  static Model line(const Table& table, const Defaults& choices = {});

  /// One statement a line, without comments.
  [[nodiscard]] std::string text() const;
  /// Every name in it, for `ReadOptions::only`.
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] const language::Syntax& syntax() const { return *syntax_; }

 private:
  std::shared_ptr<const language::Syntax> syntax_;
};

/// Every name in a condition for `Table::where`.
std::vector<std::string> names_in_condition(const std::string& condition);

}  // namespace inlier
