#include "gpu/offload.hpp"

#include <algorithm>

namespace inlier::gpu {
namespace {

using sampling::as_span;
using Chain = sampling::Chain<sampling::Random>;

// A launch lasts as long as its slowest chain, so each pauses after about this much of a CPU's
// work.
constexpr double nanoseconds_per_launch = 2e6;
constexpr std::size_t most_numbers_per_launch = std::size_t{1} << 16U;

Form form_of(const DensityCode& density, std::size_t rows) {
  Form form{.main = Code(density.program), .lanes = lanes_for(rows)};
  if (density.slopes) form.slopes.emplace(density.slopes->program);
  return form;
}

class Offload : public sampling::Accelerator {
 public:
  Offload(const DensityCode& density, Queue& queue)
      : queue_(queue),
        size_(density.bound.dimension),
        first_adjoint_(density.first_adjoint),
        nanoseconds_(density.nanoseconds),
        program_(density.bound),
        kernel_(queue.kernel_for(form_of(density, program_.rows))) {
    if (!density.slopes) return;
    slopes_.emplace(density.slopes->bound);
    weights_.assign_range(density.slopes->weights);
    columns_ = density.slopes->columns;
  }

  std::vector<Ascent> climb(const sampling::Matrix& candidates, std::size_t rivals,
                            const sampling::Vector& scales) override {
    using Task = device::AscentTask;
    Parcel parcel(device::Kind::ascents, static_cast<std::size_t>(candidates.cols()) / rivals,
                  sizeof(Task));
    const Task task{.density = add_density(parcel),
                    .rivals = static_cast<int>(rivals),
                    .candidates = parcel.add(as_span(candidates)),
                    .scales = parcel.add(as_span(scales)),
                    .work = parcel.scratch.reserve<double>(Task::work_size(dimension())),
                    .result = parcel.output.reserve<Task::Result>(1),
                    .end = parcel.output.reserve<double>(size_)};
    parcel.set_task(task);
    queue_.run(kernel_, parcel);
    std::vector<Ascent> ascents;
    for (std::size_t i = 0; i < parcel.teams; ++i) {
      const Task::Result& result = *task.result.in(parcel.output_of(i));
      ascents.push_back({result.at_start, result.at_end,
                         sampling::Vector::Map(task.end.in(parcel.output_of(i)), dimension()),
                         result.evaluations});
    }
    return ascents;
  }

  void run(std::span<Chain> chains, const sampling::Leg& leg, const sampling::Whitening& whitening,
           const sampling::Offsets& offsets,
           const std::function<void(const sampling::Draw&)>& record) override {
    while (std::ranges::any_of(chains, [&](const Chain& chain) { return chain.goes_on(leg); })) {
      Parcel parcel(device::Kind::chains, chains.size(), sizeof(device::ChainTask));
      device::ChainTask task{.density = add_density(parcel), .leg = leg};
      add_metric(whitening, offsets, parcel, task);
      add_chains(chains, parcel, task);
      parcel.set_task(task);
      queue_.run(kernel_, parcel);
      for (std::size_t i = 0; i < chains.size(); ++i) {
        take_back(task, parcel.output_of(i), i, chains[i], record);
      }
    }
  }

 private:
  [[nodiscard]] int dimension() const { return static_cast<int>(size_); }
  [[nodiscard]] std::size_t point_size(const sampling::Leg& leg) const {
    return (leg.tunes() ? 2 : 1) * size_;
  }

  device::Density add_density(Parcel& parcel) const {
    device::Density density{dimension(), parcel.add(program_)};
    if (!slopes_) return density;
    density.slopes = parcel.add(*slopes_);
    density.columns = static_cast<int>(columns_);
    density.first_adjoint = static_cast<int>(first_adjoint_);
    density.weights = parcel.add<double>(weights_);
    density.extended = parcel.scratch.reserve<double>(first_adjoint_ + columns_ * weights_.size());
    density.triangle = parcel.scratch.reserve<double>(columns_ * columns_);
    return density;
  }

  static void add_metric(const sampling::Whitening& whitening, const sampling::Offsets& offsets,
                         Parcel& parcel, device::ChainTask& task) {
    task.dense_size = static_cast<int>(whitening.root.dense.rows());
    task.centre = parcel.add(as_span(whitening.centre));
    task.dense = parcel.add(as_span(whitening.root.dense));
    task.diagonal = parcel.add(as_span(whitening.root.diagonal));
    task.offsets = offsets.count;
    if (offsets.count == 0) return;
    const std::span starts(offsets.starts, static_cast<std::size_t>(offsets.count) + 1);
    const auto entries = static_cast<std::size_t>(starts.back());
    task.offset_starts = parcel.add(starts);
    task.offset_coordinates = parcel.add(std::span(offsets.coordinates, entries));
    task.offset_shifts = parcel.add(std::span(offsets.shifts, entries));
  }

  void add_chains(std::span<const Chain> chains, Parcel& parcel, device::ChainTask& task) const {
    std::vector<device::Pause> starts;
    std::vector<double> points;
    for (const Chain& chain : chains) {
      starts.push_back({chain.random, chain.step, chain.evaluations, chain.draws,
                        chain.nuts.statistics().log_density});
      points.append_range(std::span(chain.nuts.position(), size_));
      points.append_range(std::span(chain.nuts.gradient(), size_));
      task.most_draws = std::max(task.most_draws, task.leg.draws - chain.draws);
    }
    task.most_draws =
        std::min<sampling::Word>(task.most_draws, 1 + most_numbers_per_launch / size_);
    task.most_evaluations =
        100 + static_cast<sampling::Word>(nanoseconds_per_launch / nanoseconds_);
    task.starts = parcel.add<device::Pause>(starts);
    task.start_points = parcel.add<double>(points);
    task.work = parcel.scratch.reserve<double>(device::ChainTask::work_size(dimension()));
    task.end = parcel.output.reserve<device::Pause>(1);
    task.end_point = parcel.output.reserve<double>(2 * size_);
    task.points = parcel.output.reserve<double>(task.most_draws * point_size(task.leg));
    task.statistics = parcel.output.reserve<sampling::TransitionStatistics>(task.most_draws);
  }

  void take_back(const device::ChainTask& task, const Byte* output, std::size_t number,
                 Chain& chain, const std::function<void(const sampling::Draw&)>& record) const {
    const device::Pause& end = *task.end.in(output);
    const double* point = task.points.in(output);
    for (const auto* statistics = task.statistics.in(output); chain.draws < end.draws;
         ++chain.draws, point += point_size(task.leg)) {
      record({number, chain.draws, point, point + size_, *statistics++});
    }
    static_cast<sampling::Philox&>(chain.random) = end.random;
    chain.step = end.step;
    chain.evaluations = end.evaluations;
    chain.nuts.set_log_density(end.log_density);
    std::copy_n(task.end_point.in(output), size_, chain.nuts.position());
    std::copy_n(task.end_point.in(output) + size_, size_, chain.nuts.gradient());
  }

  Queue& queue_;
  std::size_t size_;
  std::size_t first_adjoint_;
  double nanoseconds_;
  Packed program_;
  Queue::Kernel kernel_;
  std::optional<Packed> slopes_;
  std::vector<double> weights_;
  std::size_t columns_ = 0;
};

}  // namespace

std::unique_ptr<sampling::Accelerator> accelerator_for(const DensityCode& density, Queue& queue) {
  return std::make_unique<Offload>(density, queue);
}

std::optional<std::vector<double>> sums_over_draws(const graph::Program& program,
                                                   const simd::BoundProgram& bound,
                                                   std::span<const double> positions,
                                                   std::size_t stride, Queue& queue) {
  const Packed packed(bound);
  Form form{.main = Code(program), .is_density = false, .lanes = lanes_for(packed.rows)};
  if (!form.main.is_printable()) return std::nullopt;
  const std::size_t size = program.rows.size() * packed.rows;
  Parcel parcel(device::Kind::row_sums, 1, sizeof(device::RowSumsTask));
  const device::RowSumsTask task{.program = parcel.add(packed),
                                 .draws = static_cast<int>(positions.size() / stride),
                                 .stride = static_cast<int>(stride),
                                 .positions = parcel.add(positions),
                                 .results = static_cast<int>(program.rows.size()),
                                 .sums = parcel.output.reserve<double>(size)};
  parcel.set_task(task);
  queue.run(queue.kernel_for(std::move(form)), parcel);
  return std::vector(std::from_range, std::span(task.sums.in(parcel.output_of(0)), size));
}

}  // namespace inlier::gpu
