#include "catalogue/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "catalogue/labels.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "table/cell.hpp"

namespace inlier::catalogue {
namespace {

constexpr std::size_t most_spreads = 24;
constexpr std::size_t groups_in_a_spread = 10'000;
constexpr std::size_t most_examples = 50;
constexpr std::size_t most_kinds_of_note = 100;
constexpr double least_clear_weight = 0.9;
constexpr double most_usual_outliers = 0.25;

enum Concern : std::uint8_t { failed, untrusted, ambiguous, spoilt };
constexpr std::array concern_titles = {"Could not be fitted", "Not to be trusted",
                                       "The best solution has under 90% of the probability",
                                       "Over a quarter of the rows are outliers"};

void count(Catalogue::Remark& remark, const std::string& label, std::string text,
           std::size_t most) {
  if (remark.groups++ < most) remark.examples.emplace_back(label, std::move(text));
}

// Notes of one kind differ in their numbers and in how they go on.
std::string kind_of(std::string_view note) {
  constexpr std::size_t letters_that_tell = 24;
  std::string kind;
  std::ranges::copy_if(note, std::back_inserter(kind), table::is_letter);
  return kind.substr(0, letters_that_tell);
}

}  // namespace

Digest::Digest(Catalogue heading) : catalogue_(std::move(heading)) {
  for (const char* title : concern_titles) catalogue_.concerns.push_back({title});
}

void Digest::add(const GroupResult& result) {
  const std::string label = text_of(result.label);
  const bool sampled =
      sampling::Random(0, sampling::Purpose::group, seen_++)() % catalogue_.groups <
      groups_in_a_spread;
  catalogue_.retried += result.attempts > 1 ? 1 : 0;
  for (const std::string& note : result.notes) add_note(note, label);
  add_concerns(result, label);
  if (result.status != GroupResult::Status::sound) return;
  ++catalogue_.sound;
  if (result.models.size() > 1) {
    for (const GroupResult::OfModel& model : result.models) catalogue_.wins.try_emplace(model.name);
    ++catalogue_.wins[result.models.at(result.best).name];
  }
  for (const GroupResult::OfModel& model : result.models) add_parameters(model, sampled);
}

void Digest::add_concerns(const GroupResult& result, const std::string& label) {
  const auto add = [&](Concern concern, std::string text) {
    count(catalogue_.concerns[concern], label, std::move(text), most_examples);
  };
  if (result.status != GroupResult::Status::sound) {
    add(result.status == GroupResult::Status::failed ? failed : untrusted, result.reason);
    return;
  }
  const GroupResult::OfModel& best = result.models.at(result.best);
  if (best.mode_weight < least_clear_weight) {
    add(ambiguous,
        fmt::format("The best of {} solutions has {:.0f}%.", best.modes, 100 * best.mode_weight));
  }
  if (static_cast<double>(result.outliers) >
      most_usual_outliers * static_cast<double>(result.used)) {
    add(spoilt,
        fmt::format("{} in {}.", counted(result.outliers, "outlier"), counted(result.used, "row")));
  }
}

void Digest::add_note(const std::string& note, const std::string& label) {
  std::vector<Catalogue::Remark>& remarks = catalogue_.remarks;
  const std::string kind = kind_of(note);
  auto found = std::ranges::find(remarks, kind, &Catalogue::Remark::title);
  if (found == remarks.end()) {
    if (remarks.size() == most_kinds_of_note) return;
    found = remarks.insert(found, {kind});
  }
  count(*found, label, note, 1);
}

void Digest::add_parameters(const GroupResult::OfModel& model, bool sampled) {
  std::vector<Catalogue::Spread>& spreads = catalogue_.spreads;
  for (const GroupResult::Parameter& parameter : model.parameters) {
    if (!std::isfinite(parameter.mean)) continue;
    const std::string name = (model.name.empty() ? "" : model.name + ".") + parameter.name;
    auto found = std::ranges::find(spreads, name, &Catalogue::Spread::name);
    if (found == spreads.end()) {
      if (spreads.size() == most_spreads) continue;
      found = spreads.insert(found, {name});
    }
    if (found->groups++ > 0 && !sampled) continue;
    found->means.push_back(parameter.mean);
    found->sds.push_back(parameter.sd);
  }
}

Catalogue Digest::finish() && {
  catalogue_.failed = catalogue_.concerns[failed].groups;
  catalogue_.untrusted = catalogue_.concerns[untrusted].groups;
  std::erase_if(catalogue_.concerns, [](const auto& concern) { return concern.groups == 0; });
  for (Catalogue::Remark& remark : catalogue_.remarks)
    remark.title = remark.examples.front().second;
  std::ranges::stable_sort(catalogue_.remarks, std::greater(), &Catalogue::Remark::groups);
  return std::move(catalogue_);
}

}  // namespace inlier::catalogue
