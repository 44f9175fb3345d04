"""A user's likelihood in any of its forms, as the native module calls it."""

import _ctypes
import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np

from inlier._draws import argument_names, require_parameters
from inlier._types import Floats

Function = Callable[..., Any]
_INTEGERS = (ctypes.c_int, ctypes.c_uint, ctypes.c_long, ctypes.c_ulong)


def native_form(function: Any) -> tuple[int, str] | None:
    """The address of a ctypes function or a numba cfunc, and a letter for each argument."""
    pointer = function.ctypes if hasattr(function, "native_name") else function
    if not isinstance(pointer, _ctypes.CFuncPtr):
        return None
    letters = ""
    for kind in pointer.argtypes or ():
        if kind in _INTEGERS:
            letters += "n"
        elif kind is ctypes.POINTER(ctypes.c_double) or issubclass(kind, ctypes.c_void_p):
            letters += "g" if "p" in letters else "p"
        else:
            letters += "?"
    forms = ("p", "np", "pn", "pg", "npg", "png", "pgn")
    address = ctypes.cast(pointer, ctypes.c_void_p).value
    if pointer.restype is not ctypes.c_double or letters not in forms or not address:
        raise ValueError(
            "a native likelihood must be double f(double *parameters), with perhaps an int for "
            "their count and a double * for the gradient. In ctypes, set its restype and argtypes."
        )
    return address, letters


class _Single(np.ndarray[Any, Any]):
    """The only parameter, for a function that may use it as a number or as an array."""

    def __float__(self) -> float:
        return float(self.item())


def _places_of(function: Function, names: list[str]) -> list[int] | None:
    """Of the parameters that its arguments name; None if it takes one array of them all."""
    arguments = argument_names(function)
    if len(arguments) > 1:
        require_parameters(arguments, names)
        return [names.index(argument) for argument in arguments]
    if len(names) > 1 and arguments and arguments[0] in names:
        raise ValueError(
            f"the function's one argument, {arguments[0]!r}, could be that parameter or an array "
            "of them all. Rename it for the array, or list every parameter."
        )
    return None


def _of_array(function: Function, names: list[str], batch: bool) -> Function:
    if (places := _places_of(function, names)) is not None:
        return lambda points: function(*points.T[places])
    if argument_names(function) == names and not batch:
        return lambda point: function(point.view(_Single))
    return function


def _in_order(slopes: Any, places: list[int] | None, count: int) -> Any:
    """A function of named arguments gives its gradient in their order."""
    if places is None or np.size(slopes) != len(places):
        return slopes
    ordered = np.zeros(count)
    ordered[places] = np.ravel(slopes)
    return ordered


def _padded(function: Function) -> Function:
    """Batches of a few sizes only, since JAX compiles anew for each."""

    def call(points: Floats) -> Any:
        count = len(points)
        size = 1 << (count - 1).bit_length()
        values = function(points.take(np.arange(size), axis=0, mode="clip"))
        if np.size(values) != size:
            raise ValueError(f"the likelihood gave {np.size(values)} values for {size} points")
        return np.asarray(values).reshape(-1)[:count]

    return call


def python_form(
    function: Function, gradient: Function | bool | None, batch: bool, names: list[str]
) -> tuple[Function, Function | None]:
    """The log-likelihood of a point or a batch, and any function of a point with its gradient."""
    if not callable(function):
        raise ValueError(f"the log-likelihood must be a function, and is {function!r}")
    if not (gradient is None or isinstance(gradient, bool) or callable(gradient)):
        raise ValueError(f"gradient cannot be {gradient!r}")
    given = _of_array(function, names, batch)
    slope = _of_array(gradient, names, batch) if callable(gradient) else None
    places = _places_of(gradient if callable(gradient) else function, names)

    def both(points: Floats) -> Any:
        result = given(points) if slope is None else (given(points.copy()), slope(points))
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise ValueError("with gradient=True the function returns its value and its gradient")
        return result

    def pair(point: Floats) -> Any:
        value, slopes = both(point[np.newaxis] if batch else point)
        return value, _in_order(slopes, places, len(names))

    values = (lambda points: both(points)[0]) if gradient is True else given
    return _padded(values) if batch else values, pair if gradient else None
