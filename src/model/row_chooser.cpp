#include "model/row_chooser.hpp"

namespace inlier::model {

using gp::Law;

RowChooser::RowChooser(const SweepPlan& plan, RowStates& states, const Workers& workers)
    : plan_(plan),
      states_(states),
      stream_(plan.program, workers),
      position_(plan.term.problem().dimension() + 1),
      probe_(*plan.term.problem().definition.graph, plan.log_densities, plan.extended.data,
             position_) {}

void RowChooser::start(const double* position) {
  std::copy_n(position, position_.size() - 1, position_.begin());
  stream_.start(position_.data(), std::array<const double*, 1>{states_.deviation.data()});
}

gp::Glimpse RowChooser::glimpse(std::size_t row, std::size_t part, gp::Cavity aim) const {
  return {of(row, SweepPlan::residual) - of(row, part, SweepPlan::mean) - aim.mean,
          aim.variance + of(row, SweepPlan::rounding)};
}

gp::ScaleMixture RowChooser::mixture(std::size_t row, std::size_t part) const {
  return {plan_.parts[part].law, of(row, part, SweepPlan::sd), of(row, part, SweepPlan::freedom),
          of(row, part, SweepPlan::log_peak)};
}

double RowChooser::centre(std::size_t row, std::size_t part) const {
  return std::pow(states_.deviation[row], 2) * of(row, part, SweepPlan::centre_slope) + 1;
}

RowChooser::Choice RowChooser::weighed(std::size_t row, std::size_t part, gp::Glimpse seen,
                                       double hidden) {
  const double sd = of(row, part, SweepPlan::sd);
  Choice choice{part,
                hidden,
                {of(row, SweepPlan::residual) - of(row, part, SweepPlan::mean),
                 sd * sd * hidden + of(row, SweepPlan::rounding)},
                of(row, part, SweepPlan::log_weight)};
  const Law law = plan_.parts[part].law;
  if (law == Law::other) {
    position_.back() = hidden + of(row, part, SweepPlan::mean);
    probe_.move_to(plan_.term.order()[row]);
    choice.noise = {choice.noise.residual - hidden,
                    std::pow(sd * hidden, 2) + of(row, SweepPlan::rounding)};
    choice.log_weight +=
        probe_[plan_.log_densities[part]] - gp::CentreProposal(seen, sd).log_density(hidden);
  } else if (law != Law::normal) {
    choice.log_weight += mixture(row, part).log_ratio(seen, hidden);
  }
  return choice;
}

RowChooser::Choice RowChooser::proposed(std::size_t row, std::size_t part, gp::Cavity aim,
                                        sampling::Random& random) {
  const gp::Glimpse seen = glimpse(row, part, aim);
  switch (plan_.parts[part].law) {
    case Law::normal: return weighed(row, part, seen, 1);
    case Law::other:
      return weighed(row, part, seen,
                     gp::CentreProposal(seen, of(row, part, SweepPlan::sd)).draw(random));
    default: return weighed(row, part, seen, mixture(row, part).propose(seen, random));
  }
}

RowChooser::Choice RowChooser::present(std::size_t row, std::size_t part, gp::Cavity aim) {
  const gp::Glimpse seen = glimpse(row, part, aim);
  const double latent = states_.latent[row];
  switch (plan_.parts[part].law) {
    case Law::normal: return weighed(row, part, seen, 1);
    case Law::other: return weighed(row, part, seen, latent - of(row, part, SweepPlan::mean));
    default:
      return weighed(row, part, seen,
                     centre(row, part) * std::exp(latent / of(row, part, SweepPlan::stretch)));
  }
}

RowChooser::Choice RowChooser::provisional(std::size_t row) const {
  const double sd = of(row, 0, SweepPlan::sd);
  return {.noise = {of(row, SweepPlan::residual) - of(row, 0, SweepPlan::mean),
                    sd * sd + std::pow(states_.deviation[row], 2) + of(row, SweepPlan::rounding)},
          .log_weight = of(row, SweepPlan::provisional_weight)};
}

void RowChooser::take(std::size_t row, const Choice& choice) {
  states_.part[row] = static_cast<double>(choice.part + 1);
  const Law law = plan_.parts[choice.part].law;
  states_.latent[row] = law == Law::normal || law == Law::other
                            ? choice.hidden + of(row, choice.part, SweepPlan::mean)
                            : std::log(choice.hidden / centre(row, choice.part)) *
                                  of(row, choice.part, SweepPlan::stretch);
}

}  // namespace inlier::model
