#include "rough/sample.hpp"

#include <cmath>

#include "inlier/summary.hpp"

namespace inlier::rough {

RowChoice all_rows(const Curves& curves) {
  RowChoice rows;
  for (const Curves::Part& part : curves.parts) rows.push_back(part.rows);
  return rows;
}

RowChoice thinned(RowChoice rows, std::size_t most, std::uint64_t seed) {
  sampling::Random random(seed, sampling::Purpose::rough_rows);
  for (std::vector<std::uint32_t>& own : rows) {
    const std::size_t count = own.size();
    for (std::size_t i = 0; i < most && count > most; ++i) {
      const std::size_t first = i * count / most;
      own[i] = own[first + random() % ((i + 1) * count / most - first)];
    }
    own.resize(std::min(count, most));
  }
  return rows;
}

Sample::Sample(const Curves& of, RowChoice chosen) : curves(&of), rows(std::move(chosen)) {
  Index total = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    total += segments.emplace_back(Segment{&of.parts[i], total, std::ssize(rows[i])}).count;
  }
  observed = errors = shape = trusted = Array::Zero(total);
  simd::Data data = of.problem.binding.data;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    Segment& segment = segments[i];
    const Curves::Part& part = *segment.part;
    data.plates[part.observation->plate.value_or(0)] = rows_of(i);
    const Array values = segment.of(observed) =
        values_at(of.problem, part.observation->observed, rows_of(i));
    segment.freedom =
        std::max(0.5, static_cast<double>(segment.count) *
                          (1 - static_cast<double>(of.size()) / static_cast<double>(total)));
    segment.rounding = rounding_step(values) / std::sqrt(12);
    if (part.outlier_weight) {
      const std::vector<double> any_values(of.problem.dimension(), 0.25);
      segment.of(trusted) =
          (values_at(of.problem, part.outlier_weight, rows_of(i), any_values) == 0).cast<double>();
    }
    if (part.error) segment.of(errors) = values_at(of.problem, part.error, rows_of(i)).abs();
    if (const double usual = median(segment.of(errors)); usual > 0) {
      // Until the scatter beyond the errors is known, it is taken to be as large as they are.
      segment.of(shape) =
          (segment.of(errors).square() + (part.only_error ? 0 : usual * usual)).sqrt();
      segment.least_scale = part.only_error ? 1 : std::sqrt(0.5);
    } else {
      segment.of(shape) = 1;
      segment.least_scale =
          std::max(part.robust ? segment.rounding : 0,
                   1e-15 * std::max(median(values.abs()), nonzero_spread(values)));
    }
  }
  program = std::make_shared<const simd::BoundProgram>(simd::bind(of.program, data, 1));
}

Slopes::Slopes(const Sample& sample, const Workers& workers)
    : curve(sample.size()),
      by_slot(Matrix::Zero(sample.size(), sample.curves->size())),
      sample_(sample),
      evaluator_(*sample.program, workers),
      slot_at_(sample.curves->problem.dimension()),
      coordinates_(slot_at_.size() + 1, Estimate::unknown) {
  for (Index i = 0; i < sample.curves->size(); ++i) {
    const Slot& slot = sample.curves->slot(i);
    std::ranges::fill(std::span(slot_at_).subspan(slot.first, slot.size), i);
  }
}

bool Slopes::move_to(const Vector& position) {
  const model::Problem& problem = sample_.curves->problem;
  const simd::Data& data = problem.binding.data;
  sample_.curves->place(position, coordinates_);
  evaluator_.run(coordinates_.data());
  ++evaluations;
  breaches = evaluator_.value(0)[0];
  by_slot.setZero();
  std::size_t output = 0;
  for (std::size_t part = 0; part < sample_.segments.size(); ++part) {
    const Sample::Segment& segment = sample_.segments[part];
    evaluator_.take_rows(output++, values_);
    segment.of(curve) = Array::Map(values_.data(), segment.count);
    for (const std::size_t unknown : segment.part->unknowns) {
      evaluator_.take_rows(output++, values_);
      const auto slopes = Vector::Map(values_.data(), segment.count);
      if (!problem.definition.unknowns[unknown].is_vector()) {
        by_slot.col(slot_at_[data.coordinates[unknown]]).segment(segment.begin, segment.count) +=
            slopes;
        continue;
      }
      Index row = 0;
      for (const std::uint32_t in_table : sample_.rows[part]) {
        by_slot(segment.begin + row, slot_at_[data.indices[unknown][in_table]]) += slopes[row];
        ++row;
      }
    }
  }
  return std::isfinite(curve.sum());
}

}  // namespace inlier::rough
