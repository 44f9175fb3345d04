#include "catalogue/journal.hpp"

#include <fcntl.h>

#include "inlier/error.hpp"

namespace inlier::catalogue {

Journal::Journal(const std::filesystem::path& file, std::size_t groups, Access access)
    : file_(file, access == Access::read ? O_RDONLY : O_RDWR | O_CREAT),
      places_(groups, absent),
      points_at_(groups) {
  for (;; ++found_) {
    const std::string record = record_at(end_);
    const std::optional<RecordHead> head = RecordHead::of(record, record.size());
    if (!head || !is_intact(record) || head->group >= groups || has(head->group)) break;
    places_[head->group] = end_;
    points_at_[head->group] = static_cast<std::uint32_t>(head->points_at());
    end_ += record.size();
  }
  if (access == Access::write) file_.truncate(end_);
}

Journal::Journal(std::size_t groups)
    : file_(Descriptor::temporary()), places_(groups, absent), points_at_(groups) {}

std::string Journal::record_at(std::uint64_t place) const {
  const std::uint64_t left = file_.size() - place;
  std::string record(std::min<std::uint64_t>(left, sizeof(RecordHead)), '\0');
  file_.read(place, std::as_writable_bytes(std::span(record)));
  const std::optional<RecordHead> head = RecordHead::of(record, left);
  record.resize(head ? head->size() : 0);
  file_.read(place, std::as_writable_bytes(std::span(record)));
  return record;
}

void Journal::append(const GroupResult& result, std::size_t group) {
  const std::string record = encode(result, group);
  const std::scoped_lock lock(mutex_);
  file_.write(end_, std::as_bytes(std::span(record)));
  places_[group] = end_;
  points_at_[group] =
      static_cast<std::uint32_t>(record.size() - std::span(result.points).size_bytes());
  end_ += record.size();
}

GroupResult Journal::read(std::size_t group) const {
  const std::string record = record_at(places_[group]);
  if (!is_intact(record)) throw Error(file_.name() + " has changed while it was in use");
  return decode(record);
}

void Journal::read_points(std::size_t group, std::size_t first, std::span<double> points) const {
  file_.read(places_[group] + points_at_[group] + first * sizeof(double),
             std::as_writable_bytes(points));
}

}  // namespace inlier::catalogue
