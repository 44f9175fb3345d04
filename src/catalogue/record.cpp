#include "catalogue/record.hpp"

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>

#include "support/checksum.hpp"

namespace inlier {

NLOHMANN_JSON_SERIALIZE_ENUM(GroupResult::Status, {{GroupResult::Status::failed, "failed"},
                                                   {GroupResult::Status::untrusted, "untrusted"},
                                                   {GroupResult::Status::sound, "sound"}})
// Journals of earlier releases lack some of these keys.
// NOLINTBEGIN(misc-const-correctness): the variable is in the macro.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GroupResult::Parameter, name, mean, sd, low, high,
                                                median, constraint)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GoodnessOfFit, chi_square, degrees_of_freedom, p_value,
                                   r_squared, rmse, deviance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(GroupResult::OfModel, name, parameters, mode_weight,
                                                modes, ess, r_hat, log_z, log_z_error, probability,
                                                elpd, elpd_error, goodness_of_fit)
// NOLINTEND(misc-const-correctness)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GroupResult, label, status, reason, notes, attempts, rows, used,
                                   models, best, outliers, columns, point_names, json)

namespace catalogue {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(RecordHead) == 24);

std::uint32_t checksum_of(std::string_view record) {
  return Checksum().add(std::span(record.substr(sizeof(RecordHead::checksum)))).value();
}

}  // namespace

std::optional<RecordHead> RecordHead::of(std::string_view start, std::uint64_t left) {
  RecordHead head;
  if (start.size() < sizeof head) return std::nullopt;
  std::memcpy(&head, start.data(), sizeof head);
  const bool fits = head.summary_bytes <= left && head.point_bytes <= left && head.size() <= left;
  return fits ? std::optional(head) : std::nullopt;
}

GroupResult summary_of(GroupResult result) {
  result.columns = result.point_names = {};
  result.points = {};
  result.json = {};
  return result;
}

std::string encode(const GroupResult& result, std::size_t group) {
  std::string record(sizeof(RecordHead), '\0');
  nlohmann::json::to_cbor(result, record);
  RecordHead head{.group = static_cast<std::uint32_t>(group),
                  .summary_bytes = record.size() - sizeof(RecordHead),
                  .point_bytes = std::span(result.points).size_bytes()};
  record.append(reinterpret_cast<const char*>(result.points.data()), head.point_bytes);
  std::memcpy(record.data(), &head, sizeof head);
  head.checksum = checksum_of(record);
  std::memcpy(record.data(), &head, sizeof head);
  return record;
}

bool is_intact(std::string_view record) {
  const std::optional<RecordHead> head = RecordHead::of(record, record.size());
  return head && head->size() == record.size() && head->checksum == checksum_of(record);
}

GroupResult decode(std::string_view record) {
  const RecordHead head = RecordHead::of(record, record.size()).value_or(RecordHead());
  GroupResult result =
      nlohmann::json::from_cbor(record.substr(sizeof head, head.summary_bytes)).get<GroupResult>();
  result.points.resize(head.point_bytes / sizeof(double));
  record.copy(reinterpret_cast<char*>(result.points.data()), std::span(result.points).size_bytes(),
              head.points_at());
  return result;
}

}  // namespace catalogue
}  // namespace inlier
