"""Traces one function of the state into decision trees, as the search in C comes to their gaps."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Hashable
from functools import partial
from itertools import chain
from typing import Any, Generic, NoReturn, TypeVar

from pixcol._base.errors import warn
from pixcol._base.types import Point
from pixcol._core import Field, Trees
from pixcol._trace.refusal import UntraceableError
from pixcol._trace.run import Abandoned
from pixcol.reach._exact.fields import Fields, MovingError
from pixcol.reach._exact.modes import Modes
from pixcol.reach._exact.run import Anchored, ControllerRun, Probe, is_at_least
from pixcol.reach._places import Places

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

# A trace costs as much as 8 plain calls or more, and is wasted if no other state takes its path.
TRACE_COST = 8
_FREE_TRACES = 30
_USES_A_CALL = 2  # Once the trees save this much, every new path is traced at once.

ACTS_DIFFERENTLY = "it acts differently on real numbers than on the tracer's stand-ins"


class ImpureError(ValueError):
    pass


class OnDemand(dict[Key, Value], Generic[Key, Value]):
    def __init__(self, make: Callable[[Key], Value]) -> None:
        self._make = make

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._make(key)
        return value


class Numbering(dict[Any, int]):
    """Gives each new key the next number. `keys_in_order[number]` is the key."""

    def __init__(self, keys: list[Any]) -> None:
        super().__init__((key, number) for number, key in enumerate(keys))
        self.keys_in_order = list(keys)

    def __missing__(self, key: Any) -> int:
        self.keys_in_order.append(key)
        number = self[key] = len(self.keys_in_order) - 1
        return number


class Tables:
    """The trees, and what the numbers in them stand for."""

    def __init__(self, input_count: int, stored: dict[str, Any] | None = None) -> None:
        stored = stored or {"probes": [], "values": [], "questions": [], "rules": []}
        self.trees = Trees(input_count)
        self.probes, self.values = Numbering(stored["probes"]), Numbering(stored["values"])
        self.questions: dict[tuple[Any, ...], int] = {}
        self.rules = list(stored["rules"])  # those in Python that are one object in every call
        self.paths = array("i")  # all that was added to the trees, for pickling
        for question in stored["questions"]:
            self.question(*question)

    def question(self, kind: str, operand: Any, move: int, at: tuple[int, ...]) -> int:
        number = self.questions.get((kind, operand, move, at))
        if number is None:
            known_as = self.probes[operand] if kind in ("ask", "move") else operand
            number = self.trees._add_question(kind, known_as, move, (at[0], at[1]), *at[2:])
            self.questions[kind, operand, move, tuple(at)] = number
        return number

    def add_paths(self, paths: array[int]) -> bool:
        """Each is its mode, input and length, and then its questions with their answers."""
        added = self.trees._add_paths(paths)
        self.paths += paths
        return added


class Learner:
    """The part of learning that controllers and conditions share. It serves one search."""

    def __init__(self, name: str, tables: Tables, modes: Modes, fields: Fields) -> None:
        self.name, self.tables, self.modes, self.fields = name, tables, modes, fields
        self.refusal: UntraceableError | None = None  # If given, nothing is traced.
        self.uses = 0  # how many successors the search has needed, at least
        self.calls = self.traces = 0
        self.places = Places()  # those that a move or a step can cross
        self._has_warned = False
        # The members of a ControllerRun's Host
        self.question, self.value_number = tables.question, tables.values.__getitem__
        self.field: Callable[[int], Field] = fields.all.__getitem__
        self.field_number, self.fixed_rules = fields.number, tables.rules
        self.probe = OnDemand(self.make_probe).__getitem__

    def parts(self) -> tuple[Any, ...]:
        """What C needs: see python_walker."""
        by_number = self.tables.probes.keys_in_order
        probes = OnDemand[int, Any](lambda number: self.probe(by_number[number]))
        return self.tables.trees, self.learn, probes, self.tables.values

    def learn(
        self, mode: int, input: int, position: Point, answered: int, waiting: int
    ) -> tuple[Point, int] | None:
        """Adds the state's path to the trees, or returns its next position and mode. See pc_gap."""
        raise NotImplementedError

    def distrust(self, reason: UntraceableError) -> NoReturn:
        """Starts again without the traces that `reason` casts doubt on."""
        raise NotImplementedError

    def depends_on(self, what: str) -> None:
        """See Host."""

    def make_probe(self, probe: Probe) -> Callable[[Point], Any]:
        name, *arguments = probe
        if name == "at least":
            return partial(is_at_least, *arguments)
        if name == "attribute":
            move = self.probe(arguments[0])
            return lambda position: getattr(move(position), arguments[1])
        field = self.field(arguments[0])
        if name == "met":
            return partial(self.places.met_at, field)
        if name == "move":
            _, delta, rule, drop = arguments
            if self.places.marked:
                return lambda position: self.places.move(field, position, delta, rule, drop)
            return lambda position: field.move(position, delta, rule=rule, drop=drop)
        method = getattr(field, name)
        return lambda position: method(position, *arguments[1:])

    def is_worth_tracing(self, answered: int, waiting: int) -> bool:
        self.calls += 1
        if self.refusal:
            self.warn_once(self.refusal)
            return False
        if answered:  # This tries ever less often, since the path may not be traceable.
            return answered >= TRACE_COST and answered.bit_count() == 1
        has_paid = self.uses > _USES_A_CALL * self.calls
        return has_paid or self.traces < _FREE_TRACES or waiting >= TRACE_COST

    def trace(
        self, position: Point, call: Callable[[ControllerRun], Value]
    ) -> tuple[ControllerRun, Value | None]:
        """Makes `call` on stand-ins. Its result is None if the path cannot be traced."""
        run, result = self._trace_once(position, call)
        if run.new_rules:  # One that is not made afresh in each call can be run as a whole.
            again, _ = self._trace_once(position, call)
            if fixed := [rule for rule in run.new_rules if rule in again.new_rules]:
                self.fixed_rules += fixed
                return self.trace(position, call)
        return run, None if run.refusal else result

    def _trace_once(
        self, position: Point, call: Callable[[ControllerRun], Value]
    ) -> tuple[ControllerRun, Value | None]:
        self.traces += 1
        run = ControllerRun(self, position)
        try:
            return run, call(run)
        except Abandoned:
            return run, None
        except (MemoryError, MovingError):
            raise
        except UntraceableError as error:
            self.distrust(error)
        except Exception as error:
            if run.refusal:
                return run, None
            reason = f"it raises {type(error).__name__} on the tracer's stand-ins"
            self.distrust(UntraceableError(reason, None))
        finally:
            run.finished = True

    def add_path(self, run: ControllerRun, mode: int, input: int, at: Anchored, to: int) -> None:
        run.answers[self.question("result", 0, 0, at)] = to
        path = mode, input, len(run.answers), *chain.from_iterable(run.answers.items())
        if not self.tables.add_paths(array("i", path)):
            raise self.impure()
        run.release()

    def impure(self) -> ValueError:
        return ImpureError(
            f"{self.name} gave two different results for the same arguments. To explore, it must "
            "be a pure function: one that changes nothing, and whose result depends only on its "
            "arguments. Controller.playtest takes a step that changes its game in place"
        )

    def warn_once(self, reason: UntraceableError | None) -> None:
        if not self._has_warned:
            self._has_warned = True
            warn(
                f"{self.name} is called for each state that needs it, which is slow. "
                f"It cannot be traced, because {reason}"
            )
