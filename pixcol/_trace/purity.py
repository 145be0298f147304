"""Checks the contract that a user's function is pure, while some action calls it.

1. It changes nothing that it can reach. A `Snapshot` from before must still hold afterwards.
2. It reads no clock, keyboard or the like, and calls no compiled code that is not known.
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
import time
import zlib
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, lru_cache, partial
from traceback import walk_stack
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, MethodType, ModuleType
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

_SECONDS, _SHARE = 1.0, 0.2  # of the time, that checks between two calls may take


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
        self.before, self._stand_ins = Snapshot(*roots), stand_ins
        self._faults: list[UntraceableError] = []
        self._began, self._spent = time.perf_counter(), 0.0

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
        if error := seen or self.before.change():
            raise error

    def _note(self, frame: FrameType, called: Any) -> bool:
        """`frame` calls the C function `called`, or else returns. True asks to see that again."""
        fault, is_users = (
            _fault_in(frame, called, self._stand_ins),
            not is_library(module_of(frame)),
        )
        has_ended = is_users and not called and frame.f_back and is_library(module_of(frame.f_back))
        checks_now = has_ended and self.before.may_write and not self._faults and self._has_time()
        if checks_now and not fault:  # A later call may undo what this one has changed.
            began = time.perf_counter()
            fault = self.before.change(with_dice=False)
            self._spent += time.perf_counter() - began
        if fault and not _is_side_job(frame):
            self._faults.append(fault)
        is_tested = is_users and not (called or fault) and self._stand_ins and _tested(frame.f_code)
        return bool(is_tested or (has_ended and self.before.may_write and not self._faults))

    def _has_time(self) -> bool:
        return self._spent < _SECONDS + _SHARE * (time.perf_counter() - self._began)


def unwatched(function: Callable[..., T], *arguments: Any) -> T:
    """Lets an action call some other code of the user's, which need not be pure."""
    return function(*arguments)


# 1. What it changes

_ATOMS = frozenset([int, bool, float, complex, str, bytes, type(None)])
_WRAPPERS: Any = MethodType, type([].append), partial, property, staticmethod, classmethod
_CACHE = type(cache(abs))
_PLAIN_OBJECTS = (
    "types",
    "argparse",
    "collections",
    "functools",
    "pygame.sprite",
)  # Their state is in attributes.
_DICE = random.Random, np.random.Generator, np.random.RandomState, np.random.BitGenerator

Contents: TypeAlias = tuple[dict[str, Any], list[Any]]  # what an object holds, with a name or not


_WRITES = "STORE_ATTR", "STORE_GLOBAL", "STORE_SUBSCR", "STORE_SLICE", "DELETE_"
_WRITERS = {*dir(list), *dir(set), *dir(dict)} - {*dir(tuple), *dir(frozenset), *dir(Mapping)}
_ANY_ATTRIBUTE = {"getattr", "setattr", "attrgetter", "vars", "__dict__"}


class Snapshot:
    """The state of all that some values lead to, through their variables, attributes and items.

    Of the user's own objects it takes only the attributes that the code names, so a method of a
    large game does not bring in the whole game. A `functools` cache may grow. Most objects of the
    known libraries are left out. Those of other installed packages are taken one deep, since a
    widget, say, leads on to running threads.
    """

    def __init__(self, *roots: object) -> None:
        self._held: dict[int, tuple[object, str, Contents]] = {}
        self._names: set[str] = set()  # that the code uses
        self.may_write = False  # whether the code sets any attribute, item or outer variable
        self.may_read_outside = False  # whether it names a clock, the keyboard or the like
        own, unnamed = {_package_of(root) for root in roots}, list[tuple[str, Any, bool]]()
        waiting = deque((type(root).__name__, root, False) for root in roots)
        while waiting:
            name, value, in_foreign = waiting.popleft()
            is_foreign = (package := _package_of(value)) not in own and _is_foreign(package)
            is_code = issubclass(type(value), type | FunctionType)
            if not (id(value) in self._held or (is_foreign and (in_foreign or is_code))):
                parts = self._hold(name, value)
                waiting += ((key, item, in_foreign or is_foreign) for key, item in parts[0])
                unnamed += ((key, item, in_foreign or is_foreign) for key, item in parts[1])
            if not waiting:
                waiting += (part for part in unnamed if self._is_named(part[0]))
                unnamed = [part for part in unnamed if not self._is_named(part[0])]
        self.may_write |= not self._names.isdisjoint(_WRITERS - {"copy"})
        self.may_read_outside |= not self._names.isdisjoint(_OUTSIDE_NAMES)
        for name, dice in ("random", random.random), ("numpy.random", np.random.get_state):
            self._hold(name, dice.__self__)  # type: ignore[attr-defined]

    def _hold(self, name: str, value: Any) -> tuple[Iterable[tuple[str, Any]], ...]:
        """Returns what the value leads to in any case, and what it does if that is named."""
        named, items = contents = _contents(value)
        self._held[id(value)] = value, name, contents
        if type(value) is FunctionType and not is_library(value.__globals__.get("__name__")):
            names, writes = _names_in(value.__code__)
            self._names |= names
            self.may_write |= writes
        elif type(value) is _CACHE:
            parts = gc.get_referents(value)
            items = [x for part in parts for x in (part.values() if type(part) is dict else [part])]
        self.may_read_outside |= _package_of(value).lstrip("_") in _OUTSIDE_NAMES or (
            type(value) is BuiltinFunctionType and bool(_deed(value.__module__, value.__name__))
        )
        is_plain = _ATOMS.issuperset(map(type, items))  # A level's rows may be long.
        parts = [] if is_plain else [(name, item) for item in items if type(item) not in _ATOMS]
        attributes = [(key, item) for key, item in named.items() if type(item) not in _ATOMS]
        if issubclass(type(value), type):  # A constructor runs only if its class is named.
            attributes += [(value.__name__, item) for key, item in attributes if key == "__init__"]
        return (parts, attributes) if _is_chosen_from(value) else (parts + attributes, ())

    def _is_named(self, attribute: str) -> bool:
        """Special methods, and the list of a pygame sprite's groups, are used without a name."""
        is_special = attribute.endswith(("__", "__g", "spritedict")) and attribute != "__init__"
        return is_special or attribute in self._names or not self._names.isdisjoint(_ANY_ATTRIBUTE)

    def change(self, *, with_dice: bool = True) -> ImpureError | None:
        """Dice are slow to compare, and never go back."""
        for value, name, (named, items) in self._held.values():
            if (is_dice := isinstance(value, _DICE)) and not with_dice:
                continue
            new_named, new_items = _contents(value)
            changed = [k for k in named | new_named if _differ(named.get(k), new_named.get(k))]
            changed = [*filter(self._is_named, changed)] if _is_chosen_from(value) else changed
            is_same = all(map(operator.is_, items, new_items)) or not any(
                map(_differ, items, new_items)
            )
            if changed or len(items) != len(new_items) or not is_same:
                deed = "draws random numbers from" if is_dice else "changes"
                return ImpureError(f"it {deed} `{min(changed, default=name)}`", None)
        return None


def _is_chosen_from(value: Any) -> bool:
    """Whether only the user's own code, which names what it uses, reads its attributes."""
    package = _package_of(value)
    is_own = package == "types" or not (is_library(package) or _is_foreign(package))
    return is_own and type(value) is not FunctionType


@lru_cache(maxsize=1024)
def _names_in(code: CodeType) -> tuple[frozenset[str], bool]:
    """The globals and attributes that it names, and whether it sets anything but its own locals."""
    inner = [_names_in(one) for one in code.co_consts if isinstance(one, CodeType)]
    writes = any(
        op.opname.startswith(_WRITES)
        or (op.opname == "STORE_DEREF" and op.argval in code.co_freevars)
        for op in dis.get_instructions(code)
    )
    names = frozenset(code.co_names).union(*(names for names, _ in inner))
    is_constructor = code.co_name in ("__init__", "__post_init__")
    return names, (writes and not is_constructor) or any(writes for _, writes in inner)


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
    variables, names = {}, sorted(_names_in(function.__code__)[0])
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # The variable has no value yet.
            variables[name] = cell.cell_contents
    variables |= {n: function.__globals__[n] for n in names if n in function.__globals__}
    imported = *names, function.__globals__.get("__package__")  # inside the function
    modules = [*variables.values(), *map(sys.modules.get, imported)]  # type: ignore[arg-type]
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
    if kind is defaultdict and value.default_factory in (*_ATOMS, list, set, dict):
        blank = value.default_factory()  # To read it adds blank items.
        value = {key: item for key, item in value.items() if type(item) is not type(blank) or item}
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
        return [*value.position, value.enabled, value.world is None]
    if kind.__name__ == "Mask" and kind.__module__.startswith("pygame"):
        return [value.count()]
    if kind is random.Random:
        return [hash(value.getstate())]
    if kind is np.random.RandomState:
        return [pickle.dumps(value.get_state(legacy=False))]
    if issubclass(kind, _DICE) or kind.__name__ in ("Rect", "FRect", "Vector2", "array"):
        with suppress(Exception):  # SystemRandom has no state, and a class may be the user's own.
            return [pickle.dumps(value)]
    if kind.__name__ == "generator" and value.gi_frame:
        return [value.gi_frame.f_lasti, *value.gi_frame.f_locals.values()]
    if issubclass(kind, Iterator) and is_library(kind.__module__) and kind.__module__ != "_io":
        return [repr(value), operator.length_hint(value), *gc.get_referents(value)]
    return gc.get_referents(value) if issubclass(kind, _WRAPPERS) else []


# 2. What it calls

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


def _outside_fault(module: str, function: str, caller: FrameType) -> ImpureError | None:
    return ImpureError(f"it {deed}", _line(caller)) if (deed := _deed(module, function)) else None


def _c_fault(
    called: Any, caller: FrameType, stand_ins: tuple[type, ...]
) -> UntraceableError | None:
    if called in (id, operator.is_, operator.is_not) and stand_ins:
        return UntraceableError(_IDENTITY.format(called.__name__), _line(caller))
    owner = called.__self__ if isinstance(called.__self__, type) else type(called.__self__)
    bases = [base.__module__ for base in owner.__mro__ if called.__name__ in vars(base)]
    module = called.__module__ or (bases[-1] if bases else owner.__module__)
    if is_library(module):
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
