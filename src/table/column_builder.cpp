#include "table/column_builder.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <limits>
#include <memory>
#include <utility>

#include "support/text.hpp"
#include "table/columns.hpp"
#include "table/dates.hpp"
#include "table/limits.hpp"

namespace inlier::table {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();
constexpr double nanoseconds_per_cell = 40;
constexpr std::size_t most_cells_in_a_batch = 1 << 16;
constexpr std::size_t recent_spellings = 256;

double cost_of_one(const std::vector<Batch>& batches) {
  return nanoseconds_per_cell * static_cast<double>(batches.front().spellings());
}

}  // namespace

Batch& ColumnBuilder::batch_for(std::size_t row) {
  if (batches_.empty() || batches_.back().text.size() > mebibyte ||
      batches_.back().cells.size() == most_cells_in_a_batch) {
    batches_.push_back({.first_row = row});
  }
  return batches_.back();
}

// Labels mostly differ toward their ends.
void ColumnBuilder::keep_spelling(std::size_t row, std::string_view cell) {
  std::size_t hash = cell.size();
  for (const char c : cell.substr(cell.size() - std::min<std::size_t>(cell.size(), 4))) {
    hash = 31 * hash + static_cast<unsigned char>(c);
  }
  if (recent_.empty()) recent_.resize(recent_spellings);
  batch_for(row).add(row, cell, recent_[hash % recent_spellings]);
}

void ColumnBuilder::examine(std::string_view number) {
  if (holds_labels_ && is_label(number)) {
    keep_spelling(numbers_.size(), number);
    return;
  }
  if (may_group_thousands(number)) {
    Batch& batch = batch_for(numbers_.size());
    batch.doubtful.push_back(static_cast<std::uint32_t>(numbers_.size() - batch.first_row));
  } else if (std::ranges::contains(number, '.')) {
    has_decimal_point_ = mark_ != Decimal::comma;
  } else if (is_identifier(number)) {
    keep_spelling(numbers_.size(), number);
  }
}

void ColumnBuilder::add(std::string_view cell) {
  if (const std::optional<double> number = parse_number(cell)) {
    add(*number, cell);
    return;
  }
  if (!is_missing(cell)) keep_spelling(numbers_.size(), cell);
  numbers_.push_back(no_number);
}

void ColumnBuilder::reserve(std::size_t rows) {
  numbers_.reserve(rows);
#ifdef MADV_HUGEPAGE
  // First touching a long column costs as much as parsing it, unless its pages are large.
  constexpr std::size_t large_page = 2 * mebibyte;
  void* start = numbers_.data();
  std::size_t size = numbers_.capacity() * sizeof(double);
  if (std::align(large_page, large_page, start, size) != nullptr) {
    madvise(start, size - size % large_page, MADV_HUGEPAGE);
  }
#endif
}

void ColumnBuilder::append(ColumnBuilder& later) {
  for (Batch& batch : later.batches_) {
    batch.first_row += numbers_.size();
    batch.text.shrink_to_fit();
    batches_.push_back(std::move(batch));
  }
  const std::size_t rows = numbers_.size() + later.numbers_.size();
  if (rows > numbers_.capacity()) reserve(std::max(rows, 2 * numbers_.size()));
  numbers_.append_range(later.numbers_);
  has_decimal_point_ = has_decimal_point_ || later.has_decimal_point_;
  later.clear();
}

void ColumnBuilder::clear() {
  numbers_.clear();
  batches_.clear();
  has_decimal_point_ = false;
}

void ColumnBuilder::apply(const Column& mask) {
  for (Batch& batch : batches_) {
    std::erase_if(batch.cells, [&](auto cell) { return mask.numbers[batch.row_of(cell)] == 1; });
  }
  for (std::size_t row = 0; row < numbers_.size(); ++row) {
    if (mask.numbers[row] == 1) numbers_[row] = no_number;
  }
}

void ColumnBuilder::blank_out(const std::vector<std::string>& missing) {
  for (const std::string& spelling : missing) {
    const std::optional<double> number = parse_number(spelling);
    // A long whole number shares its double with its neighbours. -99.9 may be in single precision.
    const bool by_value = number && (std::abs(*number) < 1e15 || !is_identifier(spelling));
    if (by_value) {
      const bool has_single = *number != std::round(*number) || std::abs(*number) >= 1e15;
      const double single = has_single && std::abs(*number) < 3e38 && std::abs(*number) > 1e-37
                                ? static_cast<float>(*number)
                                : *number;
      std::ranges::replace_if(
          numbers_, [&](double x) { return x == *number || x == single; }, no_number);
    }
    for (Batch& batch : batches_) {
      std::erase_if(batch.cells, [&](Batch::Cell cell) {
        const std::string_view text = batch.spelling(cell.spelling);
        if (text != spelling && !(by_value && parse_number(text) == number)) return false;
        numbers_[batch.row_of(cell)] = no_number;
        return true;
      });
    }
  }
}

Evidence ColumnBuilder::weigh(const Workers& workers) {
  Evidence all{.needs_point = has_decimal_point_ ? 1U : 0U};
  if (std::ranges::all_of(batches_, &std::string::empty, &Batch::text)) return all;
  all.plain = static_cast<std::size_t>(
      std::ranges::count_if(numbers_, [](double number) { return !std::isnan(number); }));
  std::vector<Evidence> parts(batches_.size());
  workers.for_each(batches_.size(), cost_of_one(batches_), [&](std::size_t i) {
    Batch& batch = batches_[i];
    std::vector<std::size_t> counts(batch.spellings());
    for (const Batch::Cell cell : batch.cells) {
      counts[cell.spelling] += std::isnan(numbers_[batch.row_of(cell)]) ? 1 : 0;
    }
    Evidence part;
    for (std::size_t k = 0; k < counts.size(); ++k) {
      const auto days = counts[k] == 0 ? std::nullopt : part.add(batch.spelling(k), counts[k]);
      if (!days) continue;
      batch.sure_days.resize(counts.size(), no_number);
      batch.sure_days[k] = *days;
    }
    parts[i] = part;
  });
  for (const Evidence& part : parts) all += part;
  return all;
}

// Leaves in the batch only the cells that keep their spelling.
void ColumnBuilder::convert(Batch& batch, const Interpretation& meaning) {
  std::vector<std::optional<double>> values(batch.spellings());
  std::vector<bool> met(batch.spellings());
  std::erase_if(batch.cells, [&](Batch::Cell cell) {
    double& number = numbers_[batch.row_of(cell)];
    if (!std::isnan(number)) return false;
    const std::size_t k = cell.spelling;
    if (!met[k]) {
      const bool is_known = meaning.takes_sure_dates() && k < batch.sure_days.size() &&
                            !std::isnan(batch.sure_days[k]);
      values[k] = is_known ? batch.sure_days[k] : meaning.value(batch.spelling(k));
      met[k] = true;
    }
    number = values[k].value_or(no_number);
    return values[k] && !parse_truth(batch.spelling(k)) && !parse_limit(batch.spelling(k));
  });
  if (batch.cells.empty()) batch = {};
}

// Those that are out of place among dates, or whose point is in doubt, become text again.
void ColumnBuilder::reconsider_plain_numbers(const Interpretation& meaning) {
  std::vector<Batch> earlier = std::exchange(batches_, {});
  const auto make_word = [&](std::size_t row, std::string_view spelling) {
    keep_spelling(row, spelling);
    numbers_[row] = no_number;
  };
  if (meaning.type() == Column::Type::date || meaning.type() == Column::Type::time) {
    for (const Batch& batch : earlier) {
      for (const Batch::Cell cell : batch.cells) numbers_[batch.row_of(cell)] = no_number;
    }
    for (std::size_t row = 0; row < numbers_.size(); ++row) {
      if (!std::isnan(numbers_[row])) make_word(row, fmt::format("{}", numbers_[row]));
    }
  } else if (meaning.mark_for_plain_numbers() != Decimal::point) {
    for (const Batch& batch : earlier) {
      for (const std::uint32_t offset : batch.doubtful) {
        const std::size_t row = batch.first_row + offset;
        if (!std::isnan(numbers_[row])) make_word(row, fmt::format("{:.3f}", numbers_[row]));
      }
    }
  }
  batches_.insert(batches_.begin(), std::move_iterator(earlier.begin()),
                  std::move_iterator(earlier.end()));
}

void ColumnBuilder::gather_words(Column& column) const {
  boost::unordered_flat_map<std::string_view, std::int32_t, std::hash<std::string_view>> ids;
  // An accent may be part of its letter or follow it, and the label looks the same. TRUE is true.
  boost::unordered_flat_map<std::string, std::int32_t> alike;
  const auto id_of = [&](std::string_view word) {
    const auto next = static_cast<std::int32_t>(column.words.size());
    const auto [entry, is_new] = ids.try_emplace(word, next);
    const bool is_truth = is_new && column.type == Column::Type::boolean && parse_truth(word);
    if (is_truth || (is_new && !is_ascii(word))) {
      entry->second =
          alike.try_emplace(is_truth ? lower_case(word) : composed(word), next).first->second;
    }
    if (entry->second == next) column.words.emplace_back(word);
    return entry->second;
  };
  // Where the first batch has a word for each row, as identifiers do, the rest will too.
  if (!batches_.empty() && batches_.front().spellings() == batches_.front().cells.size()) {
    std::size_t most = 0;
    for (const Batch& batch : batches_) most += batch.spellings();
    ids.reserve(most);
    column.words.reserve(most);
  }
  for (const Batch& batch : batches_) {
    if (batch.cells.empty()) continue;
    column.word_ids.resize(column.numbers.size(), Column::no_word);
    std::vector<std::int32_t> known(batch.spellings(), Column::no_word);
    for (const Batch::Cell cell : batch.cells) {
      std::int32_t& id = known[cell.spelling];
      if (id == Column::no_word) id = id_of(batch.spelling(cell.spelling));
      column.word_ids[batch.row_of(cell)] = id;
    }
  }
}

Column ColumnBuilder::finish(std::string name, const Conventions& conventions,
                             const Workers& workers) && {
  blank_out(conventions.missing);
  const Interpretation meaning(weigh(workers), conventions);
  reconsider_plain_numbers(meaning);
  if (!batches_.empty()) {
    workers.for_each(batches_.size(), cost_of_one(batches_),
                     [&](std::size_t i) { convert(batches_[i], meaning); });
  }
  // Again, for those that have only now become numbers.
  blank_out(conventions.missing);
  Column column{.name = std::move(name), .numbers = std::move(numbers_), .type = meaning.type()};
  gather_words(column);
  batches_.clear();
  for (std::size_t row = 0; row < column.word_ids.size() && !column.obstacle; ++row) {
    column.obstacle = obstacle_in(column, row);
  }
  if (column.counts_days()) column.unit = column.type == Column::Type::date ? date_unit : time_unit;
  return column;
}

}  // namespace inlier::table
