"""The plain parts of a result. A number that cannot be computed is NaN."""

from dataclasses import dataclass, field

from inlier._types import Floats


@dataclass(frozen=True)
class Estimate:
    """The posterior of one parameter or named expression.

    `low` and `high` bound the narrowest interval with the fit's probability, 90% by default. `map`
    is at the posterior's peak, and `max_likelihood`, from nested sampling, at the likelihood's.
    `vector` is "offset" for "offset[HARPS]", and `derived` marks a named expression. `constraint`
    says which ends of the interval the data set: "two_sided", "lower_limit", "upper_limit" or
    "none". It is None in a fit that was saved before 0.10.0.
    """

    name: str
    mean: float
    sd: float
    median: float
    low: float
    high: float
    constraint: str | None
    q10: float = field(repr=False)
    q16: float = field(repr=False)
    q84: float = field(repr=False)
    q90: float = field(repr=False)
    ess_bulk: float = field(repr=False)
    ess_tail: float = field(repr=False)
    r_hat: float = field(repr=False)
    map: float = field(repr=False)
    max_likelihood: float = field(repr=False)
    vector: str = field(repr=False)
    derived: bool = field(repr=False)


@dataclass(frozen=True)
class GoodnessOfFit:
    """Over the rows that are neither flagged nor limits. NaN where it has no meaning."""

    chi_square: float
    degrees_of_freedom: float
    p_value: float
    r_squared: float
    rmse: float
    deviance: float


@dataclass(frozen=True, eq=False)
class Observation:
    """What a fit says of each input row for one left side, such as "y". NaN for a skipped row."""

    name: str
    curve: Floats
    curve_sd: Floats
    residual: Floats
    outlier_probability: Floats
    goodness_of_fit: GoodnessOfFit


@dataclass(frozen=True)
class Mode:
    """A separate solution, with its share of the posterior."""

    weight: float
    means: dict[str, float]
    sds: dict[str, float]


@dataclass(frozen=True)
class Evidence:
    """The natural logarithm of the evidence, its standard error, and how it was found."""

    log_z: float
    error: float
    information: float
    ess: float
    sharpened: bool
    stopped: str
    live_points: int = field(repr=False)
    samples: int = field(repr=False)
    phantom_samples: int = field(repr=False)
    nested_calls: int = field(repr=False)
    nested_log_z: float = field(repr=False)
    nested_error: float = field(repr=False)
    insertion_p: float = field(repr=False)
    importance_calls: int = field(repr=False)
    pareto_k: float = field(repr=False)
    round_calls: list[int] = field(repr=False)


@dataclass(frozen=True)
class Sampler:
    """How the draws were made. `warmup` and `draws` are per chain; `seconds` is all inference."""

    name: str
    chains: int
    warmup: int
    draws: int
    evaluations: int
    divergences: int
    step_size: float
    acceptance: float
    seconds: float
    instruction_set: str


@dataclass(frozen=True)
class Diagnostic:
    """One finding. `severity` is "problem" or "note", and `values` has what the message names."""

    code: str
    severity: str
    message: str
    values: dict[str, float | str | None]


@dataclass(frozen=True)
class Verdict:
    """Whether to trust a result. Each problem has a remedy, and notes are about the model."""

    ok: bool
    problems: list[str]
    notes: list[str]
    diagnostics: list[Diagnostic] = field(default_factory=list, repr=False)

    def __bool__(self) -> bool:
        return self.ok
