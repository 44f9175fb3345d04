"""Tables with a known curve, known outliers and a known noise law."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
ROWS = 60


@dataclass(frozen=True)
class Curve:
    formula: str
    function: Callable[..., Array]
    truth: tuple[float, ...]
    watched: str  # The first parameter, whose error is measured.
    guess: tuple[float, ...]  # For the peers, which need one.


LINE = Curve("slope*x + level", lambda x, a, b: a * x + b, (2.0, 5.0), "slope", (1.0, 1.0))
DECAY = Curve(
    "top*exp(-x/tau) + level",
    lambda x, tau, top, level: top * np.exp(-x / tau) + level,
    (2.5, 40.0, 3.0),
    "tau",
    (3.0, 30.0, 1.0),
)
COUNTED_LINE = replace(LINE, truth=(30.0, 5.0))
COUNTED_DECAY = replace(DECAY, truth=(2.0, 500.0, 5.0), guess=(3.0, 300.0, 1.0))


@dataclass
class Table:
    x: Array
    y: Array
    sd: Array
    bad: NDArray[np.bool_]
    true_x: Array
    true_y: Array  # Before any was made a limit.
    more: dict[str, Array] = field(default_factory=dict)
    limit: float = -np.inf

    def csv(self) -> str:
        cells = [f"<{self.limit!r}" if y < self.limit else repr(float(y)) for y in self.y]
        columns = {"x": self.x, "y": cells, **self.more}
        rows = (",".join(map(str, row)) for row in zip(*columns.values(), strict=True))
        return "\n".join([",".join(columns), *rows])


def inputs(case: str, random: np.random.Generator) -> Array:
    x = random.uniform(0, 10, ROWS)
    if case == "skewed x":
        return 2 * random.lognormal(0, 1, ROWS)
    if case == "0/1 input":
        return (random.uniform(size=ROWS) < 0.3).astype(float)
    if case == "good far points":
        x[:3] = random.uniform(25, 40, 3)
    if case == "far cluster":
        x[:9] = random.normal(30, 1, 9)
    return x


def spoil(case: str, table: Table, random: np.random.Generator) -> None:
    few = case in ("15% outliers", "-9999", "far cluster")
    count = round((0.3 if case.startswith("30%") and "limits" not in case else 0.15 * few) * ROWS)
    table.bad[:count] = True
    signs = 1 if case == "30% above" else random.choice([-1, 1], count)
    table.y[:count] += signs * random.uniform(*((6, 30) if "mild" in case else (10, 100)), count)
    if case == "-9999":
        table.y[:3] = -9999
    if case == "far cluster":
        table.y[:count] = random.normal(20, 1, count)


def simulate(case: str, curve: Curve, seed: int) -> Table:
    random = np.random.default_rng(seed)
    x = inputs(case, random)
    mean = curve.function(x, *curve.truth)
    sd = {"Poisson counts": np.sqrt(mean), "proportional noise": 0.1 * mean}.get(
        case, np.ones(ROWS)
    )
    y = mean + sd * random.normal(size=ROWS)
    if case == "Poisson counts":
        y = random.poisson(mean).astype(float)
    if case == "rounded":
        y = 2 * np.round(y / 2)
    table = Table(x, y, sd, np.zeros(ROWS, bool), x, y)
    spoil(case, table, random)
    if case == "errors in x":
        error = 0.5 * 10 / np.sqrt(12)
        table.x = x + error * random.normal(size=ROWS)
        table.more = {"xerr": np.full(ROWS, error), "yerr": sd}
    if case == "30% limits":
        table.limit = float(curve.function(3 if curve is LINE else 7, *curve.truth))
    return table


SHARED = ["clean", "skewed x", "good far points", "15% outliers", "30% outliers", "30% above"]
SHARED += ["30% mild", "-9999", "far cluster", "rounded", "proportional noise"]
CASES = [
    *((case, LINE) for case in [*SHARED, "0/1 input", "errors in x", "30% limits"]),
    ("Poisson counts", COUNTED_LINE),
    *((case, DECAY) for case in SHARED),
    ("Poisson counts", COUNTED_DECAY),
]
