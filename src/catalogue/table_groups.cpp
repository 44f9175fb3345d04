// The groups of one table. Nothing is held for each row, and only a few words for each group.
#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <ranges>

#include "catalogue/source.hpp"
#include "inlier/error.hpp"
#include "language/parser.hpp"
#include "language/printer.hpp"
#include "model/names.hpp"
#include "store/saved_format.hpp"
#include "support/checksum.hpp"
#include "support/text.hpp"

namespace inlier {
namespace catalogue {
namespace {

// The rows of a batch of groups are found by one pass over the stretch of the table that has them.
constexpr std::size_t fewest_rows_in_a_batch = 1 << 16;
constexpr std::size_t most_passes = 100;

const Column& column_named(const Table& table, const std::string& name) {
  if (name.empty()) throw Error("--by needs the name of a column");
  const language::Syntax syntax = language::parse_condition({language::print_name(name), "--by"});
  const model::Names::Meaning meaning = model::Names(syntax, table, model::Contents::condition)
                                            .meaning(syntax.statements.front().right);
  if (meaning.kind != model::Names::Kind::column || meaning.column == model::row_number) {
    throw Error(fmt::format("--by {} is not a column of {}", in_quotes(name), table.source()));
  }
  return table.column(meaning.column);
}

/// Hashes and compares rows by their labels.
struct Keys {
  std::vector<const Column*> columns;

  static std::pair<std::int32_t, double> cell(const Column& column, std::size_t row) {
    const std::int32_t word = column.word_id(row);
    return {word, word == Column::no_word ? column.numbers[row] : 0};
  }
  std::size_t operator()(std::size_t row) const {
    std::size_t hash = 0;
    for (const Column* column : columns) boost::hash_combine(hash, cell(*column, row));
    return hash;
  }
  bool operator()(std::size_t row, std::size_t other) const {
    return std::ranges::all_of(
        columns, [&](const Column* column) { return cell(*column, row) == cell(*column, other); });
  }
};

class TableGroups : public Source {
 public:
  TableGroups(Table table, const std::vector<std::string>& columns)
      : table_(std::move(table)), keys_(keys_for(columns)), groups_(0, keys_, keys_) {
    name = table_.source();
    notes = table_.notes();
    for (const Column* column : keys_.columns) by.push_back(column->name);
    count_rows();
    sort_groups();
  }

  [[nodiscard]] std::size_t size() const override { return first_rows_.size(); }
  [[nodiscard]] Label label(std::size_t group) const override {
    return label_at(first_rows_.at(group));
  }

  [[nodiscard]] std::function<Loader(std::size_t)> cursor() const override {
    return [this, batch = Batch()](std::size_t group) mutable -> Loader {
      if (group < batch.first || group - batch.first >= batch.rows.size()) {
        batch = batch_from(group);
      }
      return [this, group, rows = batch.rows[group - batch.first]] {
        return Members{{std::shared_ptr<const Table>(), &table_},
                       rows,
                       fmt::format("{}, {} {}", name, printable(text_of(by)),
                                   printable(text_of(label(group))))};
      };
    };
  }

  void for_each_run(const std::function<void(const Run&)>& visit) const override {
    walk(0, [&](std::size_t first, std::size_t count, std::optional<std::size_t> group) {
      visit({table_, first, count, group, label_at(first)});
      return true;
    });
  }

  [[nodiscard]] std::uint32_t checksum(std::span<const std::string> names) const override {
    std::vector<const Column*> columns = columns_for(table_, names);
    columns.append_range(keys_.columns);
    Checksum sum;
    for (const Column* column : columns) {
      sum.add_text(column->name).add_text(column->unit).add(std::span(column->numbers));
      sum.add(std::span(column->word_ids));
      for (const std::string& word : column->words) sum.add_text(word);
    }
    for (std::size_t row = 0; table_.selection() != nullptr && row < table_.rows(); ++row) {
      if (!table_.selected(row)) sum.add(std::span(&std::as_const(row), 1));
    }
    return sum.value();
  }

  [[nodiscard]] bool clashes_with(const std::filesystem::path& folder) const override {
    return std::ranges::any_of(std::array{store::results_file, store::points_file}, [&](auto file) {
      std::error_code absent;
      return std::filesystem::equivalent(name, folder / file, absent);
    });
  }

  [[nodiscard]] const Table* shared_table() const override { return &table_; }

 private:
  struct Batch {
    std::size_t first = 0;
    std::vector<std::vector<std::uint32_t>> rows;
  };

  [[nodiscard]] Keys keys_for(const std::vector<std::string>& columns) const {
    if (columns.empty()) throw Error("--by needs the name of a column");
    Keys keys;
    for (const std::string& wanted : columns) {
      const Column* column = &column_named(table_, wanted);
      if (!std::ranges::contains(keys.columns, column)) keys.columns.push_back(column);
    }
    return keys;
  }

  [[nodiscard]] bool is_labelled(std::size_t row) const {
    return std::ranges::none_of(keys_.columns, [&](auto* column) { return column->missing(row); });
  }

  [[nodiscard]] Label label_at(std::size_t row) const {
    Label cells;
    for (const Column* column : keys_.columns) {
      const bool is_zero = Keys::cell(*column, row) == std::pair(Column::no_word, 0.0);
      cells.push_back(is_zero && !column->counts_days() ? "0" : column->label(row));
    }
    return cells;
  }

  // Visits each longest run of selected rows with one label. Any other row is a run by itself.
  // It stops when `visit` returns false.
  void walk_labels(std::size_t from, const auto& visit) const {
    const std::size_t rows = table_.rows();
    for (std::size_t first = from, end = from + 1; first < rows; first = end++) {
      const bool counts = table_.selected(first) && is_labelled(first);
      while (counts && end < rows && keys_(first, end) && table_.selected(end)) ++end;
      if (!visit(static_cast<std::uint32_t>(first), end - first, counts)) return;
    }
  }

  void walk(std::size_t from, const auto& visit) const {
    walk_labels(from, [&](std::uint32_t first, std::size_t count, bool counts) {
      return visit(first, count,
                   counts ? std::optional<std::size_t>(groups_.at(first)) : std::nullopt);
    });
  }

  // Until they are sorted, `groups_` holds the groups' sizes.
  void count_rows() {
    std::size_t unlabelled = 0;
    walk_labels(0, [&](std::uint32_t first, std::size_t count, bool counts) {
      if (counts) groups_[first] += static_cast<std::uint32_t>(count);
      unlabelled += !counts && table_.selected(first) ? 1 : 0;
      return true;
    });
    const std::string columns = in_quotes(text_of(by));
    if (groups_.empty()) throw Error(fmt::format("no row of {} has a value of {}", name, columns));
    if (unlabelled == 0) return;
    notes.push_back(fmt::format("{} with no value of {} {} in no group.",
                                counted(unlabelled, "row"), columns,
                                unlabelled == 1 ? "is" : "are"));
  }

  void sort_groups() {
    for (const auto& entry : groups_) first_rows_.push_back(entry.first);
    std::ranges::sort(first_rows_, [&](std::uint32_t a, std::uint32_t b) {
      const Column& lead = *keys_.columns.front();
      // The same order, without spelling each number out.
      if (lead.type == Column::Type::number && lead.words.empty() &&
          lead.numbers[a] != lead.numbers[b]) {
        return lead.numbers[a] < lead.numbers[b];
      }
      return comes_before(label_at(a), label_at(b));
    });
    for (const std::uint32_t row : first_rows_) {
      sizes_.push_back(std::exchange(groups_.at(row), static_cast<std::uint32_t>(sizes_.size())));
    }
  }

  [[nodiscard]] Batch batch_from(std::size_t first_group) const {
    const std::size_t enough = std::max(fewest_rows_in_a_batch, table_.rows() / most_passes);
    Batch batch{first_group};
    std::size_t left = 0;
    std::size_t from = table_.rows();
    for (std::size_t group = first_group; group < size() && left < enough; ++group) {
      batch.rows.emplace_back().reserve(sizes_[group]);
      left += sizes_[group];
      from = std::min<std::size_t>(from, first_rows_[group]);
    }
    walk(from, [&](std::uint32_t first, std::size_t count, std::optional<std::size_t> group) {
      if (group && *group >= first_group && *group - first_group < batch.rows.size()) {
        batch.rows[*group - first_group].append_range(
            std::views::iota(first, first + static_cast<std::uint32_t>(count)));
        left -= count;
      }
      return left > 0;
    });
    return batch;
  }

  Table table_;
  Keys keys_;
  /// From any row with a group's label.
  boost::unordered_flat_map<std::uint32_t, std::uint32_t, Keys, Keys> groups_;
  std::vector<std::uint32_t> first_rows_;
  std::vector<std::uint32_t> sizes_;
};

}  // namespace
}  // namespace catalogue

Groups Groups::by(const Table& table, const std::vector<std::string>& columns) {
  return Groups(std::make_shared<catalogue::TableGroups>(table, columns));
}

}  // namespace inlier
