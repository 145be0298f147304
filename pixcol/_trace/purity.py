"""Checks the contract that a user's function is pure, while some action calls it.

1. It changes nothing that it can reach. A `Snapshot` from before must still hold afterwards.
2. It reads no clock, keyboard or the like, and calls no compiled code that is not known.
3. If it is given stand-ins, it does not use the few things that a stand-in cannot imitate: `is`,
   `type` and `id`.
"""

from __future__ import annotations

import dis
import gc
import operator
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import lru_cache, partial
from traceback import walk_stack
from types import BuiltinFunctionType, CodeType, FrameType
from typing import Any, TypeVar

from pixcol._core import CompiledRuleBase
from pixcol._trace.refusal import (
    CompiledCodeError,
    ImpureError,
    SourceLine,
    UntraceableError,
    is_library,
    module_of,
)
from pixcol._trace.snapshot import Snapshot

T = TypeVar("T")

_SECONDS, _SHARE = 0.5, 0.1  # of the time, that checks between two calls may take


def watched(
    function: object,
    action: Callable[[], T],
    stand_ins: tuple[type, ...] = (),
    given: object = None,
) -> T:
    """Returns `action()`, unless `function` breaks the contract as `action` calls it.

    That raises ImpureError. `stand_ins` are the types that the function is given stand-ins for, and
    code that could tell those from the real ones raises UntraceableError. `given` is a real
    argument, which the function must not change either.
    """
    return Watch(function, given, stand_ins=stand_ins).run(action)


class Watch:
    """The faults of the code that some values lead to, from when this is made."""

    def __init__(self, *roots: object, stand_ins: tuple[type, ...] = ()) -> None:
        self._before, self._stand_ins = Snapshot(*roots), stand_ins
        self._faults: list[UntraceableError] = [*_wrapped_faults(self._before)]
        self._began, self._spent = time.perf_counter(), 0.0

    @property
    def looks_impure(self) -> bool:
        """Whether the code sets anything, or names or holds a clock, the keyboard or the like."""
        holds_one = any(_deed_of(value) for _, value in self._before.values)
        return bool(self._before.exposed or holds_one or self._before.names & _OUTSIDE_NAMES)

    def run(self, action: Callable[[], T], *, trusts_compiled: bool = False) -> T:
        """It sees each call, which makes the action slower."""
        faults = self._faults
        try:
            result: T = CompiledRuleBase._watch_calls(self._note, action)
        except UntraceableError as error:
            faults.append(error)
        self.check()
        faults.sort(key=lambda fault: type(fault) is not CompiledCodeError)
        for fault in faults:
            if not (trusts_compiled and type(fault) is CompiledCodeError):
                raise fault
        return result

    def check(self) -> None:
        """Raises ImpureError if the code has been seen to read or to change what it must not."""
        seen = next((fault for fault in self._faults if type(fault) is ImpureError), None)
        if error := seen or self._before.change():
            raise error

    def _note(self, frame: FrameType, called: Any) -> bool:
        """`frame` calls the C function `called`, or else returns. True asks to see that again."""
        fault, again = _fault_in(frame, called, self._stand_ins), False
        if not (fault or called or is_library(module_of(frame))):
            again = bool(self._stand_ins and _tested(frame.f_code))
            has_ended = frame.f_back and is_library(module_of(frame.f_back))
            if has_ended and self._before.exposed and not self._faults:
                fault, again = self._recent_change(), True
        if fault and not _is_side_job(frame):
            self._faults.append(fault)
        return again

    def _recent_change(self) -> ImpureError | None:
        """A later call may undo a change, so this looks after each, as far as time allows."""
        now = time.perf_counter()
        if self._spent > _SECONDS + _SHARE * (now - self._began):
            return None
        fault = self._before.change(only_exposed=True)
        self._spent += time.perf_counter() - now
        return fault


def unwatched(function: Callable[..., T], *arguments: Any) -> T:
    """Lets an action call some other code of the user's, which need not be pure."""
    return function(*arguments)


# What it calls

_OUTSIDE_WORLD = {  # modules and functions
    name: deed
    for deed, names in {
        "reads a clock": "time timeit pygame.time datetime.now datetime.utcnow datetime.today",
        "draws random numbers": "secrets uuid.uuid1 uuid.uuid4 posix.urandom nt.urandom",
        "reads the keyboard": "pygame.key msvcrt curses builtins.input",
        "reads the mouse": "pygame.mouse",
        "reads input events": "pygame.event pygame.joystick tkinter turtle",
        "uses the system": "socket select subprocess ctypes",
    }.items()
    for name in names.split()
}
_OUTSIDE_NAMES = {name.rpartition(".")[2] for name in _OUTSIDE_WORLD} - {"input"}
# Fresh dice are in no snapshot. The hook does not see into NumPy's, which are Cython code.
_FRESH_DICE = {"default_rng", "RandomState", "SystemRandom"}
_CALL_FROM_C = partial, defaultdict, type(iter(int, 0))
# What these do for the function is no part of its result.
_SIDE_JOBS = "importlib", "logging", "warnings", "weakref", "ipykernel", "IPython", "_pytest"


def _fault_in(
    frame: FrameType, called: Any, stand_ins: tuple[type, ...]
) -> UntraceableError | None:
    code, caller, module = frame.f_code, frame.f_back, module_of(frame)
    if not is_library(module):
        if not _FRESH_DICE.isdisjoint(code.co_names):
            return ImpureError("it draws random numbers", _line(frame))
        return _c_fault(called, frame, stand_ins) if called else _identity_fault(frame, stand_ins)
    if called or not caller or is_library(module_of(caller)):
        return None
    if code is random.Random.__init__.__code__ and frame.f_locals["x"] is None:  # It has no seed.
        return ImpureError("it draws random numbers", _line(caller))
    return _outside_fault(module, code.co_name, caller)


def _line(frame: FrameType) -> SourceLine:
    return SourceLine(frame.f_code.co_filename, frame.f_lineno)


def _deed(module: str | None, function: str) -> str | None:
    parts = [*str(module).lstrip("_").split("."), function]
    return _OUTSIDE_WORLD.get(parts[0]) or _OUTSIDE_WORLD.get(".".join(parts[:2]))


def _module_of_built_in(function: Any) -> str:
    owner = function.__self__ if isinstance(function.__self__, type) else type(function.__self__)
    bases = [base.__module__ for base in owner.__mro__ if function.__name__ in vars(base)]
    return str(function.__module__ or (bases[-1] if bases else owner.__module__))


def _deed_of(value: Any) -> str | None:
    is_built_in = type(value) is BuiltinFunctionType
    return _deed(_module_of_built_in(value), value.__name__) if is_built_in else None


def _wrapped_faults(snapshot: Snapshot) -> Iterator[ImpureError]:
    """The hook does not see C call C, as in `partial(time.time)`. So holding one is enough."""
    for name, value in snapshot.values:
        for part in gc.get_referents(value) if issubclass(type(value), _CALL_FROM_C) else ():
            if deed := _deed_of(part):
                yield ImpureError(f"it {deed} through `{name}`", None)


def _outside_fault(module: str, function: str, caller: FrameType) -> ImpureError | None:
    return ImpureError(f"it {deed}", _line(caller)) if (deed := _deed(module, function)) else None


def _c_fault(
    called: Any, caller: FrameType, stand_ins: tuple[type, ...]
) -> UntraceableError | None:
    if called in (id, operator.is_, operator.is_not) and stand_ins:
        return UntraceableError(_IDENTITY.format(called.__name__), _line(caller))
    if is_library(module := _module_of_built_in(called)):
        return _outside_fault(module, called.__name__, caller)
    reason = f"it calls {module}.{called.__name__}, which is compiled code that may not be pure"
    return CompiledCodeError(reason, _line(caller))


def _is_side_job(frame: FrameType) -> bool:
    """Whether it runs for a finaliser, a log, a `print` or the like."""
    collectors = [getattr(callback, "__code__", None) for callback in gc.callbacks]
    for outer, _ in walk_stack(frame):
        code = outer.f_code
        if code is Watch.run.__code__:
            break
        if code in (unwatched.__code__, *collectors) or code.co_name == "__del__":
            return True
        if module_of(outer).partition(".")[0] in _SIDE_JOBS:
            return True
    return False


# How it compares

_IDENTITY = (
    "it uses `{}` on what may be a number or a field, and tracing puts stand-ins in their place. "
    "Compare with `==` or `isinstance`, and use a rule of its own for each field"
)


def _identity_fault(frame: FrameType, stand_ins: tuple[type, ...]) -> UntraceableError | None:
    """`a is b` and `type(b)` are safe if `b` is a name, for a value that has no stand-in."""
    for word, line, names in _tested(frame.f_code) if stand_ins else ():
        value: Any = None
        with suppress(Exception):  # If a name has no value, then its line has not run.
            value = (frame.f_locals if names[0] in frame.f_locals else frame.f_globals)[names[0]]
            for name in names[1:]:
                value = None if type(value).__module__.startswith(_TRACER) else getattr(value, name)
        is_safe = not isinstance(value, stand_ins) or isinstance(value, bool | Enum)
        if not (names and is_safe):
            where = SourceLine(frame.f_code.co_filename, line)
            return UntraceableError(_IDENTITY.format(word), where)
    return None


_TRACER = "pixcol._trace", "pixcol.reach"  # To read a stand-in's attribute may ask a question.
_LOADS_A_NAME = "LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL", "LOAD_NAME", "STORE_FAST_LOAD_FAST"


@lru_cache(maxsize=1024)
def _tested(code: CodeType) -> list[tuple[str, int, list[str]]]:
    """("is" or "type", line, the parts of the dotted name `b`). With no parts, `b` is no name."""
    ops = [
        op
        for op in dis.get_instructions(code)
        if op.opname not in ("EXTENDED_ARG", "PUSH_NULL", "PRECALL") or op.is_jump_target
    ]
    cleared = {op.argval for op in ops if op.opname == "LOAD_FAST_AND_CLEAR"}  # by a comprehension
    lines, found = dict(dis.findlinestarts(code)), []
    for index, op in enumerate(ops):
        if op.opname == "IS_OP":
            word, first, end = "is", index - 1, index
            while ops[first].opname == "LOAD_ATTR":
                first -= 1
        elif op.opname == "LOAD_GLOBAL" and op.argval == "type":
            word, first, end = "type", index + 1, index + 2
            while end < len(ops) and ops[end].opname == "LOAD_ATTR":
                end += 1
        else:
            continue
        root, *rest = ops[first : end + 1]
        is_whole = not any(later.is_jump_target for later in rest)
        if is_whole and "CONST" in root.opname and root.argrepr in ("None", "True", "False"):
            continue
        names, is_used = [], rest[-1].opname.startswith(("IS_OP", "CALL"))
        if is_whole and root.opname.startswith(_LOADS_A_NAME) and is_used:
            name = root.argval[-1] if isinstance(root.argval, tuple) else root.argval
            names = [] if name in cleared else [name, *(part.argval for part in rest[:-1])]
        line = lines[max(start for start in lines if start <= op.offset)]
        found.append((word, line or code.co_firstlineno, names))
    return found
