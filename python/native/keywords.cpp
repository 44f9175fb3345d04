#include "keywords.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/text.hpp"
#include "table/columns.hpp"
#include "table/read_options.hpp"

namespace inlier::python {
namespace {

template <typename Value>
bool convert(nb::handle given, Value& value) {
  // As in max_evaluations=1e6.
  if constexpr (std::is_integral_v<Value> && !std::is_same_v<Value, bool>) {
    if (nb::isinstance<nb::float_>(given) && std::fmod(nb::cast<double>(given), 1) == 0) {
      return nb::try_cast(nb::int_(given), value);
    }
  }
  return nb::try_cast(given, value);
}

template <typename Value>
bool convert(nb::handle given, std::optional<Value>& value) {
  return convert(given, value.emplace());
}

class Keywords {
 public:
  // Few are given and many are asked for, and a look-up in the dict would make a string for each.
  explicit Keywords(const nb::dict& keywords) {
    for (const auto [key, value] : keywords) {
      if (!value.is_none()) given_.emplace(nb::cast<std::string_view>(key), value);
    }
  }

  template <typename Value>
  bool take(std::string_view key, Value& value) const {
    const auto found = given_.find(key);
    if (found == given_.end()) return false;
    if (convert(found->second, value)) return true;
    throw Error(fmt::format("{} cannot be {}", key, nb::repr(found->second).c_str()));
  }

  // The words are in the order of the enumeration.
  template <typename Choice, typename Field>
  void choose(std::string_view key, const std::vector<std::string>& words, Field& field) const {
    std::string word;
    if (!take(key, word)) return;
    const auto found = std::ranges::find(words, lower_case(word));
    if (found == words.end()) {
      throw Error(
          fmt::format("{} is {}, but the choices are {}", key, in_quotes(word), listed(words)));
    }
    field = static_cast<Choice>(found - words.begin());
  }

 private:
  std::map<std::string_view, nb::handle> given_;
};

Table joined(Table first, const Table& second) {
  const std::vector<std::string> names = table::names_of(first);
  for (std::size_t i = 0; i < second.columns(); ++i) {
    if (!std::ranges::contains(names, second.column(i).name)) first.add(second.column(i));
  }
  return first;
}

}  // namespace

ReadOptions read_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  ReadOptions options;
  given.take("columns", options.columns);
  given.take("encoding", options.encoding);
  given.take("header", options.header);
  given.take("missing", options.missing);
  given.take("hdu", options.hdu);
  given.take("sheet", options.sheet);
  given.take("only", options.only);
  given.take("member", options.member);
  given.take("is_part", options.is_part);
  given.take("by", options.labels);
  given.take("threads", options.threads);
  given.choose<Decimal>("decimal", {"point", "comma"}, options.decimal);
  given.choose<DateOrder>("dates", {"dmy", "mdy", "ymd"}, options.dates);
  if (std::string word; given.take("separator", word)) {
    options.separator = table::separator_named(word);
  }
  return options;
}

FigureOptions figure_options(const nb::dict& keywords, FigureOptions options) {
  const Keywords given(keywords);
  auto labels = std::exchange(options.labels, {});
  store::for_each_field(options, [&](const char* key, auto& field) { given.take(key, field); });
  options.labels.merge(labels);
  given.take("figures", options.saved);
  given.take("threads", options.threads);
  for (const char* key : {"source", "table"}) {
    if (Table more; given.take(key, more)) options.table = joined(std::move(more), options.table);
  }
  return options;
}

Options fit_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  Options options{.figures = figure_options(keywords, {})};
  given.take("seed", options.seed);
  given.take("threads", options.threads);
  given.take("chains", options.chains);
  given.take("warmup", options.warmup);
  given.take("draws", options.draws);
  given.take("ess", options.ess);
  given.take("max_evaluations", options.max_evaluations);
  given.take("interval", options.interval);
  given.choose<Sampler>("sampler", {"nuts", "nested"}, options.sampler);
  given.choose<Device>("device", {"cpu", "gpu"}, options.device);
  given.take("evidence", options.evidence);
  given.take("live_points", options.live_points);
  given.take("evidence_error", options.evidence_error);

  Defaults& choices = options.defaults;
  given.take("x", choices.x);
  given.take("y", choices.y);
  given.take("yerr", choices.yerr);
  given.take("xerr", choices.xerr);
  given.take("weights", choices.weights);
  given.take("scatter", choices.scatter);
  given.choose<Outliers>("outliers", {"both", "above", "below", "none"}, choices.outliers);
  options.validate();
  return options;
}

PredictOptions predict_options(const nb::dict& keywords) {
  const Keywords given(keywords);
  PredictOptions options;
  given.take("term", options.term);
  given.take("observation", options.observation);
  given.take("interval", options.interval);
  given.take("draws", options.draws);
  given.take("seed", options.seed);
  given.take("threads", options.threads);
  return options;
}

}  // namespace inlier::python
