"""A stand-in for the set of sensors that `field.touching` returns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Set
from typing import Any, NoReturn

from pixcol._trace.questions import Place
from pixcol._trace.refusal import UntraceableError, user_line
from pixcol._trace.run import Run, StandIn

_READS_ALL = (
    "it needs the whole set of sensors that are touched, and a level may have any. "
    'Ask for each by name, as in `"ladder" in field.touching(position)`'
)


class SensorList:
    """The only sensors that a level may have, and notes on how a function asked about them."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = tuple(names)
        self.named: set[str] = set()  # each that it asked about by name, listed or not
        self.asks_for_others = False  # as in `if field.touching(position):`
        self.reads_all: UntraceableError | None = None  # where it went through the whole set


class StandInSensors(StandIn):
    """The names of the sensors touched at any of `places`. It asks only about those looked for."""

    _real_type = frozenset

    def __init__(self, run: Run, places: list[Place], sensors: SensorList | None) -> None:
        self._run, self._places, self._sensors = run, places, sensors

    def __contains__(self, name: Any) -> bool:
        if not isinstance(name, str):
            return name in self._all()
        name = str.__str__(name)  # It may be a member of a str Enum.
        if self._sensors is not None:
            self._sensors.named.add(name)
            if name not in self._sensors.names:
                return False
        return any(self._run.touches(at, (name,)) for at in self._places)

    def _any_except(self, names: Set[Any]) -> bool:
        if not all(isinstance(name, str) for name in names):
            return not self._all() <= names
        texts = tuple(sorted(map(str.__str__, names)))
        if self._sensors is None:
            return any(self._run.touches(at, texts, True) for at in self._places)
        self._sensors.named.update(texts)
        self._sensors.asks_for_others = True
        return any(name in self for name in self._sensors.names if name not in texts)

    def _all(self) -> frozenset[str]:
        if self._sensors is None:
            self._run.refuse(_READS_ALL)
        if not self._sensors.reads_all:
            self._sensors.reads_all = UntraceableError(_READS_ALL, user_line())
        return frozenset(name for name in self._sensors.names if name in self)

    def _refuse(self, use: str) -> NoReturn:
        self._run.refuse(f"it uses {use} on a set of sensors, which cannot be traced")

    def __getattr__(self, name: str) -> Any:
        getattr(frozenset, name)
        return getattr(self._all(), name)

    def __bool__(self) -> bool:
        return self._any_except(frozenset())

    def __iter__(self) -> Iterator[str]:
        return iter(self._all())

    def __len__(self) -> int:
        return len(self._all())

    def __hash__(self) -> int:
        return hash(self._all())

    def intersection(self, *others: Any) -> frozenset[str]:
        wanted = frozenset.intersection(*map(frozenset, others)) if others else self._all()
        return frozenset(name for name in sorted(wanted, key=repr) if name in self)

    def isdisjoint(self, other: Any) -> bool:
        return not any(name in self for name in sorted(other, key=repr))

    def issubset(self, other: Any) -> bool:
        return not self._any_except(frozenset(other))

    def issuperset(self, other: Any) -> bool:
        return all(name in self for name in sorted(other, key=repr))


def _set_operator(function: Callable[[StandInSensors, Any], Any]) -> Callable[..., Any]:
    return lambda self, other: function(self, other) if isinstance(other, Set) else NotImplemented


_SET_OPERATORS: dict[str, Callable[[StandInSensors, Any], Any]] = {
    "eq": lambda self, other: self.issuperset(other) and self.issubset(other),
    "le": StandInSensors.issubset,
    "ge": StandInSensors.issuperset,
    "lt": lambda self, other: self.issubset(other) and not self.issuperset(other),
    "gt": lambda self, other: self.issuperset(other) and not self.issubset(other),
    "and": StandInSensors.intersection,
    "rand": lambda self, other: other & self.intersection(other),
    "rsub": lambda self, other: other - self.intersection(other),
    "sub": lambda self, other: self._all() - other,
    "or": lambda self, other: self._all() | other,
    "ror": lambda self, other: other | self._all(),
    "xor": lambda self, other: self._all() ^ other,
    "rxor": lambda self, other: other ^ self._all(),
}
for _name, _function in _SET_OPERATORS.items():
    setattr(StandInSensors, f"__{_name}__", _set_operator(_function))
