"""Checks the contract that a user's function is pure, while some action calls it.

1. It changes nothing that it can reach. A `Snapshot` from before must still hold afterwards.
2. It reads nothing from outside the program. Each library function that it calls must be of a
   module that is known not to.
3. If it is given stand-ins, it does not use the few things that a stand-in cannot imitate: `is`,
   `type` and `id`.
"""

from __future__ import annotations

import dis
import gc
import inspect
import operator
import pickle
import random
import sys
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, lru_cache, partial
from traceback import walk_stack
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any, TypeAlias, TypeVar

import numpy as np

from pixcol._core import CompiledRuleBase, Field
from pixcol._model.body import Body
from pixcol._model.level import Level
from pixcol._model.members import Area, Solid
from pixcol._trace.refusal import (
    CompiledCodeError,
    ImpureError,
    SourceLine,
    UntraceableError,
    is_library,
    module_of,
)

T = TypeVar("T")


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
    before, faults = Snapshot(function, given), list[UntraceableError]()
    try:
        result: T = CompiledRuleBase._watch_calls(partial(_note, faults, stand_ins), action)
    except UntraceableError as error:
        faults.append(error)
    faults.sort(
        key=lambda fault: (type(fault) is not ImpureError, not isinstance(fault, ImpureError))
    )
    if not (faults and type(faults[0]) is ImpureError):
        before.check()
    if faults:
        raise faults[0]
    return result


def unwatched(function: Callable[..., T], *arguments: Any) -> T:
    """Lets an action call some other code of the user's, which need not be pure."""
    return function(*arguments)


# 1. What it changes

_ATOMS = frozenset([int, bool, float, complex, str, bytes, type(None)])
_WRAPPERS: Any = MethodType, type([].append), partial, property, staticmethod, classmethod
_CACHE = type(cache(abs))
_PLAIN_OBJECTS = "types", "argparse", "collections", "functools"  # Their state is in attributes.
_DICE = random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator

Contents: TypeAlias = tuple[dict[str, Any], list[Any]]  # what an object holds, with a name or not


class Snapshot:
    """The state of all that some values lead to, through their variables, attributes and items.

    A `functools` cache may grow. Most objects of the known libraries are left out. Those of other
    installed packages are taken one deep, since a widget, say, leads on to running threads.
    """

    def __init__(self, *roots: object) -> None:
        self._held: dict[int, tuple[object, str, Contents]] = {}
        own = {_package_of(root) for root in roots}
        dice = [("random", random.random), ("numpy.random", np.random.get_state)]
        named_roots = (*((type(root).__name__, root) for root in roots), *dice)
        waiting = deque((name, root, False) for name, root in named_roots)
        while waiting:
            name, value, in_foreign = waiting.popleft()
            if id(value) in self._held or type(value) in _ATOMS:
                continue
            if (package := _package_of(value)) not in own and _is_foreign(package):
                if in_foreign or issubclass(type(value), type | FunctionType):
                    continue
                in_foreign = True
            named, items = contents = _contents(value)
            self._held[id(value)] = value, name, contents
            waiting += ((key, item, in_foreign) for key, item in named.items())
            if type(value) is _CACHE:
                parts = gc.get_referents(value)
                items = [
                    x for part in parts for x in (part.values() if type(part) is dict else [part])
                ]
            if not _ATOMS.issuperset(map(type, items)):  # A level's rows may be long.
                waiting += ((name, item, in_foreign) for item in items)

    def check(self) -> None:
        """Raises ImpureError if anything has changed."""
        for value, name, (named, items) in self._held.values():
            new_named, new_items = _contents(value)
            changed = [k for k in named | new_named if _differ(named.get(k), new_named.get(k))]
            is_same = all(map(operator.is_, items, new_items)) or not any(
                map(_differ, items, new_items)
            )
            if changed or len(items) != len(new_items) or not is_same:
                is_dice = isinstance(value, _DICE)
                deed = "draws random numbers from" if is_dice else "changes"
                raise ImpureError(f"it {deed} `{min(changed, default=name)}`", None)


def _package_of(value: Any) -> str:
    is_named = issubclass(type(value), type | FunctionType | MethodType)
    return str((value if is_named else type(value)).__module__).partition(".")[0]


@cache
def _is_foreign(package: str) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return not is_library(package) and ("site-packages" in file or "dist-packages" in file)


def _differ(old: Any, new: Any) -> bool:
    return old is not new and not (type(old) is type(new) and type(old) in _ATOMS and old == new)


def _contents(value: Any) -> Contents:
    kind = type(value)
    if kind is list or kind is tuple:
        return {}, [*value]
    if kind is FunctionType:
        if is_library(value.__globals__.get("__name__")):
            return dict(vars(value)), []  # A wrapper holds the user's function there.
        defaults = [value.__defaults__, value.__kwdefaults__]
        return _variables(value) | vars(value), defaults
    if issubclass(kind, type):
        if is_library(value.__module__) or issubclass(value, Enum):  # A Flag caches its members.
            return {}, []
        members = vars(value).items()
        return {k: v for k, v in members if not k.startswith("__") or callable(v)}, [*value.__mro__]
    is_plain = not is_library(kind.__module__) or kind.__module__ in _PLAIN_OBJECTS
    named = _attributes(value) if is_plain else {}
    return named, [kind, *_items(value)]


def _variables(function: FunctionType) -> dict[str, Any]:
    """Its closure and the globals that it names, also where those belong to another module."""
    variables, codes = {}, [function.__code__]
    for name, cell in zip(codes[0].co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            variables[name] = cell.cell_contents
    for code in codes:
        codes += (inner for inner in code.co_consts if isinstance(inner, CodeType))
    names = sorted({name for code in codes for name in code.co_names})
    variables |= {n: function.__globals__[n] for n in names if n in function.__globals__}
    modules = [*variables.values(), *map(sys.modules.get, names)]
    for module in modules:
        if type(module) is ModuleType and not is_library(module.__name__):
            found = {f"{module.__name__}.{n}": vars(module)[n] for n in names if n in vars(module)}
            modules += (found[key] for key in found.keys() - variables.keys())
            variables |= found
    return {name: value for name, value in variables.items() if type(value) is not ModuleType}


def _attributes(value: Any) -> dict[str, Any]:
    found = {}
    with suppress(AttributeError):
        found = dict(object.__getattribute__(value, "__dict__"))
    kind: Any = type(value)
    slots, cached = _special_attributes(kind)
    for slot in slots:
        with suppress(AttributeError):
            found[slot.__name__] = slot.__get__(value)
    return {name: item for name, item in found.items() if name not in cached}


@lru_cache(maxsize=256)
def _special_attributes(kind: Any) -> tuple[list[Any], set[str]]:
    """The slots of a class, and the names of its cached properties."""
    members = [member for base in kind.__mro__ for member in vars(base).items()]
    slots = [
        slot
        for _, slot in members
        if inspect.ismemberdescriptor(slot) and "__slots__" in vars(slot.__objclass__)
    ]
    return slots, {name for name, member in members if type(member) is cached_property}


def _items(value: Any) -> list[Any]:
    kind = type(value)
    if kind is defaultdict and value.default_factory in _ATOMS:  # To read it adds blank items.
        value = {key: item for key, item in value.items() if _differ(item, value.default_factory())}
    if issubclass(kind, dict):
        return [*dict.keys(value), *dict.values(value)]
    if issubclass(kind, list | tuple | set | frozenset | deque | bytearray):
        return [*value]
    if issubclass(kind, np.ndarray):
        return [*value.flat] if value.dtype == object else [zlib.crc32(value.tobytes())]
    if kind is Field:
        return [value.level]
    if issubclass(kind, Level):
        return [value._edits]
    if issubclass(kind, Body | Solid | Area):
        return [*value.position]
    if kind is random.Random:
        return [hash(value.getstate())]
    if kind is np.random.RandomState:
        return [pickle.dumps(value.get_state(legacy=False))]
    if issubclass(kind, _DICE) or kind.__name__ in ("Rect", "FRect", "Vector2", "array"):
        with suppress(Exception):  # SystemRandom has no state, and a class may be the user's own.
            return [pickle.dumps(value)]
    if kind.__name__ == "generator" and value.gi_frame:
        return [value.gi_frame.f_lasti, *value.gi_frame.f_locals.values()]
    if issubclass(kind, Iterator) and is_library(kind.__module__):
        return [repr(value), operator.length_hint(value), *gc.get_referents(value)]
    return gc.get_referents(value) if issubclass(kind, _WRAPPERS) else []


# 2. What it calls

_OUTSIDE_WORLD = {
    module: deed
    for deed, modules in {
        "reads a clock": "time datetime timeit pygame.time",
        "draws random numbers": "random secrets uuid",
        "reads the keyboard": "pygame.key msvcrt curses",
        "reads the mouse": "pygame.mouse",
        "reads input events": "pygame.event pygame.joystick tkinter turtle",
        "uses a file or the system": "io os posix nt pathlib socket select subprocess ctypes",
    }.items()
    for module in modules.split()
}
# What these do for the function is no part of its result.
_SIDE_JOBS = "importlib", "logging", "warnings", "weakref", "ipykernel", "IPython", "_pytest"


def _note(
    faults: list[UntraceableError], stand_ins: tuple[type, ...], frame: FrameType, called: Any
) -> bool:
    """`frame` calls the C function `called`, or else returns. True asks to see that again."""
    caller, fault = frame, None
    if not is_library(module := module_of(frame)):
        fault = _c_fault(called, frame, stand_ins) if called else _identity_fault(frame, stand_ins)
        if {"default_rng", "RandomState"}.intersection(frame.f_code.co_names):
            fault = _outside_fault("random", frame)  # The hook does not see calls of Cython code.
    elif not called and frame.f_back and not is_library(module_of(caller := frame.f_back)):
        fault = _outside_fault(module, caller)
    if fault and not _is_side_job(frame):
        faults.append(fault)
    return not (fault or called or is_library(module)) and bool(stand_ins and _tested(frame.f_code))


def _line(frame: FrameType) -> SourceLine:
    return SourceLine(frame.f_code.co_filename, frame.f_lineno)


def _outside_fault(module: str, caller: FrameType) -> ImpureError | None:
    parts = module.lstrip("_").split(".")
    deed = _OUTSIDE_WORLD.get(parts[0]) or _OUTSIDE_WORLD.get(".".join(parts[:2]))
    return ImpureError(f"it {deed}", _line(caller)) if deed else None


def _c_fault(
    called: Any, caller: FrameType, stand_ins: tuple[type, ...]
) -> UntraceableError | None:
    if called in (id, operator.is_, operator.is_not) and stand_ins:
        return UntraceableError(_IDENTITY.format(called.__name__), _line(caller))
    owner = called.__self__ if isinstance(called.__self__, type) else type(called.__self__)
    bases = [base.__module__ for base in owner.__mro__ if called.__name__ in vars(base)]
    module = called.__module__ or (bases[-1] if bases else owner.__module__)
    if is_library(module):
        return _outside_fault(module, caller)
    reason = f"it calls {module}.{called.__name__}, which is compiled code that may not be pure"
    return CompiledCodeError(reason, _line(caller))


def _is_side_job(frame: FrameType) -> bool:
    """Whether it runs for a finaliser, a log, a `print` or the like."""
    collectors = [getattr(callback, "__code__", None) for callback in gc.callbacks]
    for outer, _ in walk_stack(frame):
        code = outer.f_code
        if code is watched.__code__:
            break
        if code in (unwatched.__code__, *collectors) or code.co_name == "__del__":
            return True
        if module_of(outer).partition(".")[0] in _SIDE_JOBS:
            return True
    return False


# 3. How it compares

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
