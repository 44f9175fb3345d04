"""Posterior draws by name, and functions of them."""

import inspect
from collections.abc import Callable, Collection, Iterable
from typing import Any

import numpy as np

from inlier._frozen import Frozen
from inlier._records import Estimate
from inlier._types import AnyArray, Floats


def argument_names(function: Callable[..., Any]) -> list[str]:
    """Those that a call must give by position. Empty if the function does not say."""
    try:
        arguments = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        one.name
        for one in arguments
        if one.default is one.empty and one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)
    ]


def require_parameters(arguments: Iterable[str], names: Collection[str]) -> None:
    for argument in arguments:
        if argument not in names:
            raise ValueError(
                f"the function's argument {argument!r} is no parameter; they are {', '.join(names)}"
            )


class Draws(Frozen[Floats]):
    """Each parameter's draws, chain after chain. A vector's name gives a column per element."""

    def __init__(self, estimates: Collection[Estimate], values: Callable[[int], Floats]) -> None:
        super().__init__({one.name: values(place) for place, one in enumerate(estimates)})
        self.elements: dict[str, list[str]] = {}
        """The names of the draws under each name in the model."""
        for estimate in estimates:
            self.elements.setdefault(estimate.vector or estimate.name, []).append(estimate.name)

    def __missing__(self, name: str) -> Floats:
        if name in self.elements:
            return np.column_stack([self[element] for element in self.elements[name]])
        raise KeyError(f"the fit has no parameter {name!r}; it has {', '.join(self.elements)}")

    def __repr__(self) -> str:
        return f"<draws of {', '.join(self.elements)}>"

    def evaluate(self, function: Callable[..., Any]) -> AnyArray:
        arguments = argument_names(function)
        by_name = len(arguments) > 1 or any(name in self.elements for name in arguments)
        if by_name:
            require_parameters(arguments, self.elements)
        names = arguments if by_name else list(self.elements)
        rows = zip(*(self[name] for name in names), strict=True)
        if by_name:
            return np.array([function(*row) for row in rows])
        return np.array([function(dict(zip(names, row, strict=True))) for row in rows])
