"""A dict that cannot be changed. pandas takes only a real dict as a set of columns."""

from typing import Any, NoReturn, TypeVar

Value = TypeVar("Value")


class Frozen(dict[str, Value]):
    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        """Raises `TypeError`."""
        raise TypeError(f"this {type(self).__name__} cannot be changed; dict() of it can")

    __setitem__ = __delitem__ = __ior__ = _refuse
    clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), dict(self)), vars(self)


def _restored(kind: type[Frozen[Any]], items: dict[str, Any]) -> Frozen[Any]:
    made = dict.__new__(kind)
    dict.update(made, items)
    return made
