"""Objects that pass for a state, to find out which of its attributes a function reads."""

from __future__ import annotations

from collections.abc import Iterator
from types import FunctionType
from typing import Any, NoReturn

from pixcol._trace.run import Abandoned
from pixcol.reach._exact.modes import Part


class Spy:
    """Passes for a state, and notes which attributes are read. It abandons any other use."""

    def __init__(self, state: Any, read: set[Part], only_position: bool = False) -> None:
        self.field, self.position = state.field, state.position
        self.__state, self.__read, self.__only_position = state, read, only_position

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.__state)

    def __getattr__(self, name: str) -> Any:
        cls = type(self.__state)
        member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        is_attribute = name in getattr(cls, "__dataclass_fields__", getattr(cls, "_fields", ()))
        if not is_attribute and isinstance(member, property | FunctionType):
            return member.__get__(self)
        if self.__only_position or (hasattr(member, "__get__") and not is_attribute):
            self.__use()
        value = getattr(self.__state, name)
        if type(value) is tuple:
            return _TupleSpy(value, name, self.__read)
        self.__read.add((name, None))
        return value

    def __use(self, *_: object) -> NoReturn:
        self.__read.add(("", None))
        raise Abandoned

    __eq__ = __hash__ = __repr__ = __bool__ = __reduce_ex__ = __use
    __len__ = __iter__ = __getitem__ = __use


class _TupleSpy:
    """So that `state.velocity[1]` does not count as reading all of the velocity."""

    def __init__(self, items: tuple[Any, ...], name: str, read: set[Part]) -> None:
        self._items, self._name, self._read = items, name, read

    def _whole(self) -> tuple[Any, ...]:
        self._read.add((self._name, None))
        return self._items

    def __getitem__(self, index: Any) -> Any:
        if type(index) is not int:
            return self._whole()[index]
        item = self._items[index]
        self._read.add((self._name, index % len(self._items)))
        return item

    def __iter__(self) -> Iterator[Any]:
        return iter(self._whole())

    def __len__(self) -> int:
        return len(self._whole())

    def __eq__(self, other: object) -> bool:
        return self._whole() == other

    def __hash__(self) -> int:
        return hash(self._whole())

    def __repr__(self) -> str:
        return repr(self._whole())

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return tuple
