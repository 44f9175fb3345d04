#include "model/shapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "language/parser.hpp"

namespace inlier::model {
namespace {

using language::Node;
using Settings = std::vector<Shape::Setting>;
using ShapePtr = std::shared_ptr<const Shape>;
using Fill = Shape::Fill;

constexpr int highest_degree = 32;
constexpr int highest_order = 100;

ShapePtr shape_of(Settings settings, std::string text) {
  return std::make_shared<const Shape>(std::move(settings),
                                       language::parse({std::move(text), "a shape"}));
}

ShapePtr line_of(const std::vector<std::string>& widths, const std::string& text) {
  Settings settings = {{"x"}, {"centre", Rule::finite, Fill::always, {"center"}}};
  for (const std::string& width : widths) {
    settings.push_back(
        {width, widths.size() == 1 ? Rule::positive : Rule::non_negative, Fill::always});
  }
  settings.insert(settings.end(), {{"area", Rule::finite, Fill::size}, {"center"}});
  return shape_of(std::move(settings), "area = 1; centre = center\n" + text);
}

// The convolution by the trapezoid rule, whose error from the Lorentzian's poles is added back
// (Al Azah and Chandler-Wilde 2021). The nodes are shifted to lie either side of u. The rule's own
// error is exp(−π²/h²), and that of stopping at six nodes each way is alike: 2e-9.
ShapePtr voigt() {
  std::string sum = "0";
  for (int j = -6; j <= 6; ++j) {
    sum += fmt::format(" + exp(-({0}*h)^2)*ratio^({0})/(((n - {0})*h)^2 + v^2)", j);
  }
  return line_of({"sigma", "gamma"}, "sum = " + sum + R"(
    h = 0.7
    scale = sqrt(2)*hypot(sigma, 1e-6*gamma)
    u = (x - centre)/scale
    v = gamma/scale
    n = floor(u/h) + 0.5
    shift = u - n*h
    ratio = exp(-2*h*shift)
    w = min(v, pi/h)
    poles = exp(-u^2)*cos(u*(2*w))*where(v < pi/h, 2*exp(w^2)/(1 + exp(2*pi*w/h)), 0)
    value = area*((exp(-shift^2)*sum*(h*v/pi) + poles)/(scale*sqrt(pi)))
    sketch = area*(exp(-((x - centre)/sigma)^2) + 1/(1 + ((x - centre)/gamma)^2))
  )");
}

// `half` is the tangent of half the eccentric anomaly. At t0 the true anomaly is π/2 − omega.
constexpr std::string_view orbit_text = R"(
    omega = pi/2
    origin = 0
    rate = 2*pi/period
    squeeze = sqrt(1 - e^2)
    at_t0 = atan2(squeeze*cos(omega), e + sin(omega))
    anomaly = (t - t0)*rate + (at_t0 - e*sin(at_t0))
    anomaly = (t - tp)*rate
    anomaly = (t - origin)*rate + phase - omega
    half = kepler(anomaly, e)
)";

Shape::Setting eccentricity(Fill fill) { return {"e", Rule::probability, fill, {}, "beta(1, 3)"}; }
Shape::Setting periastron() { return {"omega", Rule::finite, Fill::turn, {}, "uniform(-pi, pi)"}; }

// k·(cos(ν + omega) + e·cos omega), where `tangent` is of half the true anomaly ν.
ShapePtr kepler_rv() {
  return shape_of({{"t"},
                   {"period", Rule::positive, Fill::always},
                   {"t0"},
                   {"k", Rule::finite, Fill::factor, {}, "truncated(flat(), low=0)"},
                   eccentricity(Fill::always),
                   periastron(),
                   {"tp"},
                   {"phase", Rule::finite, Fill::always, {"t0", "tp"}, "uniform(-pi, pi)"},
                   {"origin"}},
                  std::string(orbit_text) + R"(
    k = 1
    tangent = half*sqrt((1 + e)/(1 - e))
    value = k*((2*cos(omega) - 2*sin(omega)*tangent)/(1 + tangent^2) - (1 - e)*cos(omega))
    cycle = (t - t0)*rate
    cycle = (t - tp)*rate
    cycle = (t - origin)*rate + phase
    sketch = k*(cos(cycle) + e*sin(omega))
  )");
}

// The star's light is (1 − u1 − 2·u2) + (u1 + 2·u2)·μ + u2·r², and each term is integrated over the
// overlap (Agol, Luger and Foreman-Mackey 2020). q1 and q2 are Kipping's (2013), and the duration
// is Winn's (2010), which is exact for a circle.
ShapePtr transit() {
  return shape_of(
      {{"t"},
       {"period", Rule::positive, Fill::always},
       {"t0", Rule::finite, Fill::always},
       {"radius", Rule::non_negative, Fill::always, {}, "log_uniform(0.001, 1)"},
       {"a", Rule::positive},
       {"b", Rule::non_negative, Fill::always, {"inclination"}, "uniform(0, 1 + {0})", "radius"},
       {"u1", Rule::finite, Fill::never, {}, "2*beta(1, 2)"},
       {"u2", Rule::finite, Fill::never, {}, "uniform(-({0})/2, 1 - ({0}))", "u1"},
       eccentricity(Fill::never),
       periastron(),
       {"duration", Rule::positive, Fill::always, {"a"}},
       {"inclination"},
       {"q1", Rule::probability, Fill::always, {"u1", "u2"}, "uniform(0, 1)"},
       {"q2", Rule::probability, Fill::always, {"u1", "u2"}, "uniform(0, 1)"}},
      std::string(orbit_text) + R"(
    e = 0
    u1 = 2*sqrt(q1)*q2
    u2 = sqrt(q1)*(1 - 2*q2)
    nearness = (1 - e^2)/(1 + e*sin(omega))
    swept = duration*(rate/2)*squeeze/nearness^2
    a = hypot(sqrt((1 + radius)^2 - b^2)/sin(min(swept, pi/2)), b)/nearness
    tilt = b/(a*nearness)
    tilt = cos(inclination)

    damping = 1/(1 + half^2)
    across = (2*a*cos(omega) - 2*a*squeeze*sin(omega)*half)*damping - a*(1 + e)*cos(omega)
    towards = (2*a*sin(omega) + 2*a*squeeze*cos(omega)*half)*damping - a*(1 + e)*sin(omega)
    z2 = where(towards > 0, across^2 + (towards*tilt)^2, (2 + radius)^2)

    chord = z2 + (radius^2 - 1)
    kite = sqrt(max(0, 4*radius^2*z2 - chord^2))
    of_planet = atan2(kite, chord)
    of_star = atan2(kite, z2 + (1 - radius^2))
    plain = 1 - u1 - 2*u2
    hidden = of_star*(plain + u2/2) +
      of_planet*(radius^2*(plain + u2*radius^2/2) + u2*radius^2*z2) -
      kite*(plain/2 + u2*(1 + 5*radius^2)/8 + u2/8*z2) +
      overlap(sqrt(z2), radius, of_star)*(u1 + 2*u2)
    value = 1 - hidden/(pi*(1 - u1/3 - u2/6))

    a.holds = a > 1
    duration.holds = duration < period/2
    inclination.holds = abs(inclination - pi/2) <= pi/2

    length = duration
    length = period/a
    sketch = 1 - radius^2*exp(-((t - t0)/length)^2) + e*sin(omega)
  )");
}

const std::map<std::string, ShapePtr (*)()>& shape_makers() {
  using enum Rule;
  using enum Shape::Fill;
  static const std::map<std::string, ShapePtr (*)()> all = {
      {"gaussian",
       [] {
         return line_of({"sigma"}, R"(
           bell = exp(-0.5*((x - centre)/sigma)^2)
           value = area*(bell/(sigma*sqrt(2*pi)))
           sketch = area*bell)");
       }},
      {"lorentzian",
       [] {
         return line_of({"gamma"}, R"(
           bell = 1/(1 + ((x - centre)/gamma)^2)
           value = area*(bell/(gamma*pi))
           sketch = area*bell)");
       }},
      {"voigt", voigt},
      {"power_law",
       [] {
         return shape_of({{"x", non_negative},
                          {"index", finite, always},
                          {"pivot", positive},
                          {"amplitude", finite, size}},
                         "pivot = 1; amplitude = 1; value = amplitude*(x/pivot)^index");
       }},
      {"broken_power_law",
       [] {
         return shape_of({{"x", non_negative},
                          {"x_break", positive, always},
                          {"index1", finite, always},
                          {"index2", finite, always},
                          {"smoothness", positive},
                          {"amplitude", finite, size}},
                         R"(
           amplitude = 1
           u = log(x/x_break)
           rise = index1*u + (index2 - index1)*smoothness*(log1p(exp(u/smoothness)) - log(2))
           rise = index1*min(u, 0) + index2*max(u, 0)
           value = amplitude*exp(rise))");
       }},
      {"hill",
       [] {
         return shape_of({{"x", non_negative},
                          {"ec50", positive, always},
                          {"slope", finite, always},
                          {"bottom", finite, level},
                          {"top", finite, size}},
                         R"(
           bottom = 0; top = 1
           value = bottom + (top - bottom)*logistic(slope*(log(x) - log(ec50)))
           sketch = bottom + (top - bottom)*logistic(slope*log(x/ec50)))");
       }},
      {"kepler_rv", kepler_rv},
      {"transit", transit},
  };
  return all;
}

bool is_count(const Node& node) {
  return node.kind == Node::Kind::number && node.number == std::floor(node.number);
}

// From order= or degree=, or else the argument with no name at that place.
std::optional<int> order_in(const language::Source& source, const Node& call, const Node* otherwise,
                            int least, int most) {
  const auto named = std::ranges::find_if(
      call.children, [](const Node& one) { return one.label == "order" || one.label == "degree"; });
  const Node* order = named == call.children.end() ? otherwise : &*named;
  if (order == nullptr) return std::nullopt;
  if (!is_count(*order) || order->number < least || order->number > most) {
    source.fail(order->span,
                fmt::format("the {} of {} is a whole number from {} to {}",
                            order->label.empty() ? "order" : order->label, call.word, least, most));
  }
  return static_cast<int>(order->number);
}

ShapePtr polynomial(const language::Source& source, const Node& call) {
  const auto unnamed = static_cast<int>(std::ranges::count(call.children, "", &Node::label));
  const bool is_degree = unnamed == 2 && is_count(call.children[1]);
  const int degree =
      order_in(source, call, is_degree ? &call.children[1] : nullptr, 0, highest_degree)
          .value_or(unnamed - 2);
  if (degree < 0 || degree > highest_degree) {
    source.fail(
        call.span,
        fmt::format("write polynomial(x, degree=2) or polynomial(x, c0, c1, c2), up to degree {}",
                    highest_degree));
  }
  Settings settings = {{"x"}};
  std::string text = "origin = 0; value = 0";
  for (int k = 0; k <= degree; ++k) {
    settings.push_back({fmt::format("c{}", k), Rule::finite, Fill::always});
    text += fmt::format(" + c{0}*(x - origin)^{0}", k);
  }
  settings.insert(is_degree ? settings.begin() + 1 : settings.end(), {"degree"});
  settings.insert(settings.end(), {{"order"}, {"origin"}});
  return shape_of(std::move(settings), std::move(text));
}

ShapePtr fourier(const language::Source& source, const Node& call) {
  const bool is_third = call.children.size() > 2 && call.children[2].label.empty();
  const std::optional<int> order =
      order_in(source, call, is_third ? &call.children[2] : nullptr, 1, highest_order);
  if (!order)
    source.fail(call.span, "fourier needs its number of harmonics, as in fourier(x, order=3)");
  Settings settings = {{"x"},
                       {"period", Rule::positive, Fill::always},
                       {"order"},
                       {"mean", Rule::finite, Fill::level},
                       {"origin"}};
  std::string text = "mean = 0; origin = 0; angle = 2*pi*(x - origin)/period; value = mean";
  for (int k = 1; k <= *order; ++k) {
    for (const std::string_view wave : {"sin", "cos"}) {
      settings.push_back({fmt::format("{}{}", wave, k), Rule::finite, Fill::always});
      text += fmt::format(" + {0}{1}*{0}({1}*angle)", wave, k);
    }
  }
  return shape_of(std::move(settings), std::move(text));
}

}  // namespace

std::vector<std::optional<std::size_t>> Shape::match(const language::Source& source,
                                                     const Node& call) const {
  std::vector<Argument> places;
  for (const Setting& setting : settings)
    places.push_back({setting.name, setting.rule, !places.empty()});
  return match_arguments(source, call, places);
}

std::vector<std::string> shape_names() {
  std::vector<std::string> names = {"polynomial", "fourier"};
  for (const auto& entry : shape_makers()) names.push_back(entry.first);
  return names;
}

ShapePtr shape_for(const language::Source& source, const Node& call) {
  if (call.kind != Node::Kind::call) return nullptr;
  if (call.word == "polynomial") return polynomial(source, call);
  if (call.word == "fourier") return fourier(source, call);
  if (!shape_makers().contains(call.word)) return nullptr;
  thread_local std::map<std::string, ShapePtr> parsed;
  ShapePtr& shape = parsed[call.word];
  if (!shape) shape = shape_makers().at(call.word)();
  return shape;
}

}  // namespace inlier::model
