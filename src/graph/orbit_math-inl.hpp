// The two steps of an orbit that no formula of the model language can say. They have no branches,
// so that one text serves a number, a vector of them and a GPU.
//
// It is included inside a namespace that has `Real`, `root`, `magnitude` and `cube_root`. That need
// only be good to four figures.

inline Real or_zero(Real x) { return x > 0 ? x : Real{}; }

/// tan(E/2), where E − e·sin E = M. NaN unless 0 <= e < 1. Markley (1995): the root of a cubic is
/// within 4e-4 of E, and one step of fourth order does the rest.
INLIER_ALWAYS_INLINE Real kepler(Real mean_anomaly, Real e) {
  constexpr double pi = two_pi / 2;
  constexpr double rounder = 0x1.8p52;
  const Real m = mean_anomaly - two_pi * ((mean_anomaly * (1 / two_pi) + rounder) - rounder);
  const Real alpha =
      (3 * pi * pi + (pi - magnitude(m)) * (1.6 * pi / (1 + e))) * (1 / (pi * pi - 6));
  const Real d = 3 * (1 - e) + alpha * e;
  const Real q = 2 * alpha * d * (1 - e) - m * m;
  const Real r = (3 * alpha * d * (d - 1 + e) + m * m) * m;
  const Real third = cube_root(magnitude(r) + root(q * q * q + r * r));
  const Real w = third * third;
  const Real below = w * (w + q) + q * q;
  const Real half = (r * w + 0.5 * m * below) / (d * below);

  Real sine = Real{} + 1;
  Real cosine = sine;
  INLIER_UNROLL
  for (int k = 20; k > 0; k -= 2) {
    sine = 1 - half * half * (1.0 / (k * (k + 1))) * sine;
    cosine = 1 - half * half * (1.0 / (k * (k - 1))) * cosine;
  }
  sine *= half;

  const Real bend = 2 * e * sine * cosine;
  const Real rise = 1 - e + 2 * e * sine * sine;
  const Real miss = m + bend - 2 * half;
  const Real halley = miss * rise / (rise * rise + 0.5 * miss * bend);
  const Real step = 0.5 * miss / (rise + halley * (0.5 * bend + halley * (1 - rise) * (1.0 / 6)));
  const Real tangent = step * (1 + step * step * (1.0 / 3));
  // The tiny addend keeps it finite at apastron.
  const Real result = (sine + cosine * tangent) / ((cosine - sine * tangent) + 1e-30);
  return e >= 0 && e < 1 ? result : Real{} + plain_nan();
}

/// A disc of `radius` lies at `distance` from the centre of a unit disc, on which μ = √(1 − r²).
/// This integrates f(μ, cos θ) along the part of its rim that is inside, with θ = 0 facing the
/// centre.
///
/// In tan(θ/4) all but μ is rational. Gauss's rule of 24 points, drawn towards the ends where μ
/// goes to zero as a root, is then good to 1e-8.
template <typename Integrand>
INLIER_ALWAYS_INLINE Real along_rim(Real distance, Real radius, Integrand f) {
  // NOLINTBEGIN(modernize-avoid-c-arrays, modernize-use-std-numbers): NVRTC has no such library.
  constexpr double rule[12][2] = {
      {0.06405689286260563, 0.12793819534675202}, {0.1911188674736163, 0.12583745634682825},
      {0.3150426796961634, 0.1216704729278033},   {0.4337935076260451, 0.11550566805372552},
      {0.5454214713888396, 0.10744427011596556},  {0.6480936519369755, 0.09761865210411393},
      {0.7401241915785544, 0.0861901615319532},   {0.820001985973903, 0.07334648141108016},
      {0.8864155270044011, 0.05929858491543636},  {0.9382745520027328, 0.04427743881741941},
      {0.9747285559713095, 0.02853138862893356},  {0.9951872199970213, 0.01234122979998869}};
  // NOLINTEND(modernize-avoid-c-arrays, modernize-use-std-numbers)
  const Real nearest = or_zero(1 - (distance - radius) * (distance - radius));
  const Real fall = 4 * distance * radius;
  const Real inside = nearest >= fall ? Real{} + 1 : nearest / fall;  // sin²(θ/2) at the end.
  const Real end = root(inside) / (1 + root(1 - inside));
  Real sum{};
  INLIER_UNROLL
  for (const auto& [x, weight] : rule) {
    const Real tangent = end * (x * (3 - x * x) / 2);
    const Real damping = 1 / (1 + tangent * tangent);
    const Real sine = 2 * tangent * damping;
    sum += (weight * (1 - x * x)) * damping *
           f(root(or_zero(nearest - fall * sine * sine)), 1 - 2 * sine * sine);
  }
  return 12 * end * sum;
}

// By Green's theorem, ∫μ dA = ∮(μ + 1/(1 + μ))/3·(x dy − y dx).
struct OfArea {
  Real distance;
  Real radius;
  Real operator()(Real mu, Real cosine) const {
    return (mu + 1 / (1 + mu)) * (radius - distance * cosine);
  }
};
struct OfShift {
  Real operator()(Real mu, Real cosine) const { return -mu * cosine; }
};
struct OfGrowth {
  Real operator()(Real mu, Real /*cosine*/) const { return mu; }
};

/// ∫μ dA over the overlap. `covered` is half the angle of the unit disc's rim that lies in it.
inline Real overlap(Real distance, Real radius, Real covered) {
  return (radius * along_rim(distance, radius, OfArea{distance, radius}) + 2 * covered) * (1.0 / 3);
}
inline Real overlap_by_distance(Real distance, Real radius) {
  return radius * along_rim(distance, radius, OfShift());
}
inline Real overlap_by_radius(Real distance, Real radius) {
  return radius * along_rim(distance, radius, OfGrowth());
}
