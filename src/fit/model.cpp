#include "inlier/model.hpp"

#include "language/parser.hpp"
#include "language/printer.hpp"
#include "support/files.hpp"

namespace inlier {

Model::Model(std::string text, std::string name)
    : syntax_(std::make_shared<const language::Syntax>(
          language::parse({std::move(text), std::move(name)}))) {}

Model Model::read(const std::filesystem::path& file) {
  return Model(read_start(file, language::longest_model + 1), file.string());
}

std::string Model::text() const { return language::print(*syntax_); }

std::vector<std::string> Model::names() const { return language::names_in(*syntax_); }

std::vector<std::string> names_in_condition(const std::string& condition) {
  return language::names_in(language::parse_condition({condition, "--where"}));
}

}  // namespace inlier
