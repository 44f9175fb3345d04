"""Fits whose pages are worth looking at: the usual, the extreme and the awkward."""

import math
import random
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
LINE = EXAMPLES / "line" / "line_outlier.dat"
GP = EXAMPLES / "gp" / "gp_seed.csv"
LINES = [EXAMPLES / "line" / f"line_{name}.inlier" for name in ("plain", "per_point", "global")]
KERNELS = [EXAMPLES / "gp" / f"gp_{name}.inlier" for name in ("rbf", "matern12", "matern32")]
ROBUST_LINE = """a ~ flat(); b ~ flat(); w ~ half_cauchy(10); f ~ uniform(0, 0.5)
y ~ a*x + b + outliers(normal(0, yerr), cauchy(0, w), f)"""
LONG = "background_corrected_integrated_flux_density_of_the_second_component"
HOSTILE = ["<script>alert(1)</script>", "a & b", "]]><img src=x onerror=alert(1)>"]


def table(folder, header, rows):
    path = folder / "data.csv"
    lines = [header, *(",".join(map(str, row)) for row in rows)]
    path.write_text("\n".join(lines) + "\n")
    return path


def contaminated_line(folder, count):
    rng = random.Random(count)

    def row():
        x, error = rng.uniform(0, 100), rng.uniform(1, 3)
        bad = 12 * math.tan(math.pi * rng.random()) if rng.random() < 0.05 else 0
        return f"{x:.4f}", f"{0.5 * x + 30 + rng.gauss(0, error) + bad:.3f}", f"{error:.2f}"

    return ["fit", table(folder, "x,y,yerr", (row() for _ in range(count))), ROBUST_LINE]


def five_rows(folder):
    rows = [(1, 2.1, 0.2), (2, 3.9, 0.2), (3, -9999, 0.2), (4, 8.2, 0.3), (5, 9.8, 0.2)]
    return ["fit", table(folder, "x,y,yerr", rows), ROBUST_LINE]


def one_parameter(folder):
    rng = random.Random(1)
    data = table(folder, "y", ([rng.gauss(3e-15, 2e-17)] for _ in range(30)))
    return ["fit", data, "mean ~ flat(); y ~ normal(mean, 2e-17)"]


def forty_inputs(folder):
    rng = random.Random(2)
    inputs = [[rng.gauss(0, 1) for _ in range(39)] for _ in range(300)]
    rows = [[*x, sum(x[:20]) + rng.gauss(0, 1)] for x in inputs]
    data = table(folder, ",".join(f"x{i}" for i in range(39)) + ",y", rows)
    priors = "".join(f"b{i} ~ normal(0, 5); " for i in range(39))
    curve = " + ".join(f"b{i}*x{i}" for i in range(39))
    return ["fit", data, f"{priors}s ~ half_normal(3); y ~ normal({curve}, s)"]


def hierarchy(folder):
    rng = random.Random(3)
    levels = [rng.gauss(10, 3) for _ in range(36)]
    rows = [(x, levels[i] + x + rng.gauss(0, 0.5), i) for i in range(36) for x in range(5)]
    model = """mu ~ normal(0, 20); tau ~ half_normal(5); level[plot] ~ normal(mu, tau)
    slope ~ normal(0, 5); s ~ half_normal(2); share = tau^2/(tau^2 + s^2); require slope > 0
    y ~ normal(level[plot] + slope*x, s)"""
    return ["fit", table(folder, "x,y,plot", rows), model]


def long_names(folder):
    rng = random.Random(4)
    names = [f"{LONG} (erg/s/cm2/Å)", "WWWW " * 30 + "Barycentric Julian date", "observatory"]
    rows = []
    for i in range(60):
        day, site = rng.uniform(0, 27), i % 3
        flux = 1e-15 * (4 + site + math.sin(day / 2) + rng.gauss(0, 0.15) + 3 * (i % 17 == 0))
        rows.append((flux, 2458325 + day, f"site {site} {LONG}"))
    model = f"""{LONG}_amplitude ~ half_normal(1e-14); {LONG}[observatory] ~ normal(0, 1e-14)
    t0 ~ normal(2458325, 0.5); 振幅の比率 ~ uniform(0, 0.5)
    `{names[0]}` ~ {LONG}[observatory] + {LONG}_amplitude*sin((`{names[1]}` - t0)/2) +
      outliers(normal(0, 1.5e-16), normal(0, 3e-15), 振幅の比率)"""
    return ["fit", table(folder, ",".join(names), rows), model]


def hostile_names(folder):
    x, y, label = HOSTILE
    rows = [(i, 2 * i + (i % 3) / 2 + 20 * (i == 7), [label, x][i % 2], i % 4) for i in range(12)]
    model = f"""`{label}` ~ flat(); level[group] ~ flat()
    `{y}` ~ `{label}`*`{x}` + level[group] + outliers(normal(0, 0.5), normal(0, 20), 0.1)"""
    data = table(folder, f"{x},{y},group,</svg>", rows).rename(folder / "<b>&.csv")
    return ["fit", data, model, "--mark", "</svg>", "--label", "level=<i>_{</text>}"]


def counts(folder):
    rng = random.Random(5)

    def poisson(rate):
        count, time = 0, rng.expovariate(1)
        while time < rate:
            count, time = count + 1, time + rng.expovariate(1)
        return count

    rows = [(t, poisson(900 * math.exp(-t / 9) + 1.5)) for t in range(80)]
    model = """top ~ half_normal(2000); tau ~ log_uniform(0.1, 100); floor ~ half_normal(20)
    half_life = tau*log(2); counts ~ poisson(top*exp(-t/tau) + floor)"""
    labels = ["--label", r"tau=\tau", "--label", "half_life=t_{1/2}", "--x-label", r"t (\mu{}s)"]
    return ["fit", table(folder, "t,counts", rows), model, "--log-y", *labels]


def two_observations(folder):
    rng = random.Random(6)
    periods = [10 ** rng.uniform(0, 2) for _ in range(150)]
    rows = [
        (p, *(m - 2.8 * math.log10(p) + rng.gauss(0, 0.1) + (i % 30 == 0) for m in (17, 16)), 0.08)
        for i, p in enumerate(periods)
    ]
    model = """slope ~ normal(0, 5); v0 ~ normal(17, 5); i0 ~ normal(17, 5); s ~ half_normal(1)
    noise = outliers(normal(0, hypot(err, s)), normal(0, 1), 0.05); fall = slope*log10(period)
    V ~ v0 + fall + noise; I ~ i0 + fall + noise"""
    return ["fit", table(folder, "period,V,I,err", rows), model, "--log-x", "--flip-y"]


def divergent(_folder):
    model = "m ~ normal(40, 20); k ~ normal(0, 1); y ~ normal(m + sqrt(k), 30)"
    return ["fit", LINE, model, "--draws", "300", "--chains", "6"]


def catalogue(folder):
    """With a group that fails, and labels that look like markup."""
    rng = random.Random(7)
    rows = [(label, 1, 1, -1) for label in (*HOSTILE, LONG)]
    for star in range(80):
        slope = rng.lognormvariate(0, 0.4) * 1e-15
        rows += [(star, x, slope * x + rng.gauss(2e-14, 1e-16), 1e-16) for x in range(12)]
    return ["fit", table(folder, "star,x,y,yerr", rows), f"y ~ {LONG}*x + b", "--by", "star"]


CASES = {
    "line": lambda _: ["fit", LINE, LINES[2]],
    "per-point": lambda _: ["fit", LINE, LINES[1]],
    "line-compare": lambda _: ["compare", LINE, *LINES],
    "line-check": lambda _: ["check", LINE, LINES[1]],
    "gp": lambda _: ["fit", GP, KERNELS[0], "--evidence", "--truth", "truth", "--mark", "outlier"],
    "gp-outliers": lambda _: ["fit", GP, GP.with_name("gp_outliers_rbf.inlier"), "--evidence"],
    "gp-compare": lambda _: ["compare", GP, *KERNELS, "--truth", "truth"],
    "gp-check": lambda _: ["check", GP, KERNELS[0]],
    "five-rows": five_rows,
    "thousand-rows": lambda folder: contaminated_line(folder, 1000),
    "million-rows": lambda folder: contaminated_line(folder, 1_000_000),
    "one-parameter": one_parameter,
    "forty-inputs": forty_inputs,
    "hierarchy": hierarchy,
    "long-names": long_names,
    "hostile-names": hostile_names,
    "counts": counts,
    "two-observations": two_observations,
    "divergent": divergent,
    "catalogue": catalogue,
}
