"""A fit's curve and bands."""

import numpy as np

from inlier._frozen import Frozen
from inlier._types import AnyArray, Floats, Mask


class Prediction(Frozen[Floats]):
    """A value for each input row, or NaN where a cell that it needs is missing.

    `mean` and `sd` are the curve's, `low` and `high` bound its band, and `new_low` and `new_high`
    that of a new point that is no outlier. As a dict it has those six. `draws` has a whole curve
    in each row, and `inputs` the columns that were given. `observation` is the left side, if it
    was named or the fit has several tables.
    """

    mean: Floats
    sd: Floats
    low: Floats
    high: Floats
    new_low: Floats
    new_high: Floats

    def __init__(
        self,
        bands: dict[str, Floats],
        draws: Floats,
        inputs: dict[str, AnyArray],
        notes: list[str],
        observation: str | None,
    ) -> None:
        super().__init__(bands)
        vars(self).update(bands)
        self.draws = draws
        self.inputs = inputs
        self.notes = notes
        self.observation = observation


def in_place(values: Floats, selected: Mask | None) -> Floats:
    """Spreads the last axis over the selected rows, with NaN between."""
    if selected is None:
        return values
    spread = np.full((*values.shape[:-1], len(selected)), np.nan)
    spread[..., selected] = values
    return spread
