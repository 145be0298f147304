"""The results of batch queries. Each attribute is a column: an array with a row for each query."""

import os
from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any, final

import numpy as np
from numpy.typing import NDArray

from pixcol._base.types import Counts, Flags, PointArray
from pixcol._core import register
from pixcol._storage import State, attributes, each, load_array, save_array, store


def _columns_equal(a: Any, b: Any) -> bool:
    if isinstance(a, dict):
        return a.keys() == b.keys() and all(_columns_equal(a[name], b[name]) for name in a)
    return np.array_equal(a, b)


def _copied(column: Any, memo: dict[int, Any]) -> Any:
    if not isinstance(column, np.ndarray):
        return deepcopy(column, memo)
    twin = column.copy()
    if column.dtype == object:
        for row, item in enumerate(column.tolist()):
            if item is not None and item != ():
                twin[row] = deepcopy(item, memo)
    return twin


_NO_COLUMN: Any = None


@dataclass(frozen=True, eq=False)
class Batch:
    """The base of the batch results: it gives them a length and equality."""

    position: PointArray

    def __len__(self) -> int:
        """Return the number of rows."""
        return len(self.position)

    def __bool__(self) -> bool:
        """Raise `ValueError`, because some rows may be true and others false."""
        raise ValueError(
            f"{type(self).__name__} holds many results, so it is neither true nor false; "
            "ask one of its flags, with .any() or .all()"
        )

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(
            _columns_equal(getattr(self, column.name), getattr(other, column.name))
            for column in fields(self)
            if column.compare
        )

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        """A game may keep a result in each snapshot, and most of its rows name no member."""
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update((name, _copied(column, memo)) for name, column in vars(self).items())
        return twin


@register
@final
@dataclass(frozen=True, eq=False)
class Sweeps(Batch):
    """The results of `Field.sweep_many`: the attributes of `Sweep`, as arrays with N rows.

    `Sweep.member` is left out. `first_hits` names the members that many sweeps hit.

    `len(sweeps)` is N, and `==` compares all the arrays. `bool(sweeps)` raises `ValueError`; use
    `sweeps.hit.any()` instead.

    Attributes
    ----------
    position : ndarray of int32, shape (N, 2)
        The (x, y) at which each sweep stopped. This is its start if the start is blocked.
    hit : ndarray of bool, shape (N,)
        Whether something blocked the sweep.
    normal : ndarray of int32, shape (N, 2)
        The unit vector out of the surface hit: (0, -1) for a floor. It is (0, 0) if nothing was
        hit, or if the start is blocked.
    blocked_at : ndarray of int32, shape (N, 2)
        The position that the sweep could not enter, which is `position - normal`.
    steps : ndarray of int64, shape (N,)
        The number of one-pixel steps taken.
    start_blocked : ndarray of bool, shape (N,)
        Whether the sweep began inside something solid. Then `hit` is true and `steps` is 0.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> floor = Mask.box(20, 1, origin=(0, -10))  # Its top is at y = 10.
    >>> field = Level(floor).field(Mask.box(2, 2))
    >>> sweeps = field.sweep_many((5, 0), [(5, 30), (9, 0)])
    >>> sweeps.hit.tolist()
    [True, False]
    >>> sweeps.position.tolist()
    [[5, 8], [9, 0]]
    """

    hit: Flags
    normal: PointArray
    blocked_at: PointArray
    steps: Counts
    start_blocked: Flags


@register
@final
@dataclass(frozen=True, eq=False)
class Hits(Batch):
    """The results of `first_hits`, as arrays with a row for each of N bullets.

    `len(hits)` is N, and `==` compares all the arrays. `bool(hits)` raises `ValueError`; use
    `hits.hit.any()` instead.

    Attributes
    ----------
    position : ndarray of int32, shape (N, 2)
        The (x, y) at which each bullet stopped. This is its end if it hit nothing.
    hit : ndarray of bool, shape (N,)
        Whether the bullet hit a target, the level or a member of the world.
    target : ndarray of int64, shape (N,)
        The index of the target that the bullet hit, or -1 if it hit no target.
    contact : ndarray of int32, shape (N, 2)
        The (x, y) of the pixel that the bullet hit, or (0, 0) if it hit nothing.
    normal : ndarray of int32, shape (N, 2)
        The unit vector out of the surface hit: (0, -1) for a floor. It is (0, 0) if the bullet hit
        nothing, or started inside what it hit.
    steps : ndarray of int64, shape (N,)
        The number of one-pixel steps that the bullet took.
    member : ndarray of object, shape (N,)
        The member that the bullet hit, if `level` is a world, and otherwise None.
        Comparisons and `repr` leave it out.

    Examples
    --------
    >>> from pixcol import Mask, first_hits
    >>> bullet, ship = Mask.box(1, 1), Mask.box(10, 10)
    >>> hits = first_hits(bullet, (0, 5), [(99, 5), (0, 99)], ship, [(50, 0)])
    >>> hits.hit.tolist()
    [True, False]
    >>> hits.contact[hits.hit].tolist()
    [[50, 5]]
    """

    hit: Flags
    target: Counts
    contact: PointArray
    normal: PointArray
    steps: Counts
    member: NDArray[Any] = field(default=_NO_COLUMN, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.member is None:
            vars(self)["member"] = np.full(len(self), None)


@register
@final
@dataclass(frozen=True, eq=False)
class Moves(Batch):
    """The results of many moves: the attributes of `Move`, as arrays with N rows.

    `Field.move_many`, `World.move_many` and `World.steer` return one.

    `len(moves)` is N, and `==` compares all the arrays. `bool(moves)` raises `ValueError`; use a
    flag instead, as in `moves.on_ground.any()`.

    Attributes
    ----------
    position : ndarray of int32, shape (N, 2)
        The (x, y) at which each move ended.
    start_blocked : ndarray of bool, shape (N,)
        Whether the collider began inside something solid, and so did not move.
    blocked_x, blocked_y : ndarray of bool, shape (N,)
        Whether some step along that axis made no progress along it.
    on_ground, on_ceiling : ndarray of bool, shape (N,)
        Whether the collider cannot step down, or up, from `position`.
    on_wall_left, on_wall_right : ndarray of bool, shape (N,)
        Whether the rule makes no progress to that side from `position`. A slope that the rule
        climbs is not a wall.
    touched : dict of str to ndarray of bool, shape (N,)
        For each of the level's sensors, whether the collider overlapped it at the start or after
        any step.
    hits, entered, exited : ndarray of object, shape (N,)
        For each body, the tuple of members that a `Move` has under that name.
        `numpy.flatnonzero(moves.entered)` gives the rows in which it is not empty.
    ground : ndarray of object, shape (N,)
        The member that each body stands on, or None. Comparisons and `repr` leave out these last
        four arrays, and in a result of `Field.move_many` each is None instead of an array.

    Examples
    --------
    >>> from pixcol import Level, Mask
    >>> floor = Mask.box(20, 1, origin=(0, -10))  # Its top is at y = 10.
    >>> level = Level(floor, sensors={"coin": Mask.box(1, 1, origin=(-5, -4))})
    >>> moves = level.field(Mask.box(2, 2)).move_many([(5, 0), (40, 0)], (0, 15))
    >>> moves.position.tolist()
    [[5, 8], [40, 15]]
    >>> moves.on_ground.tolist(), moves.touched["coin"].tolist()
    ([True, False], [True, False])
    """

    start_blocked: Flags
    blocked_x: Flags
    blocked_y: Flags
    on_ground: Flags
    on_ceiling: Flags
    on_wall_left: Flags
    on_wall_right: Flags
    touched: dict[str, Flags]
    hits: NDArray[Any] = field(default=_NO_COLUMN, compare=False, repr=False)
    ground: NDArray[Any] = field(default=_NO_COLUMN, compare=False, repr=False)
    entered: NDArray[Any] = field(default=_NO_COLUMN, compare=False, repr=False)
    exited: NDArray[Any] = field(default=_NO_COLUMN, compare=False, repr=False)


@register
def processors() -> int:
    """How many threads a large batch uses by default."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _store_batch(cls: Any, version: int, *names: str, members: tuple[str, ...] = ()) -> None:
    """Stores an array for each of `names`, and a list for each of `members`. Version 1 has none."""

    def save(batch: Any) -> State:
        state: State = {
            "columns": each(save_array, attributes(*names)(batch)),
            "touched": each(save_array, getattr(batch, "touched", {})),
        }
        for name in members:
            if (column := getattr(batch, name)) is not None:
                state[name] = column.tolist()
        return state

    def load(state: State) -> Any:
        columns = each(load_array, state["columns"])
        if cls is Moves:
            columns["touched"] = each(load_array, state["touched"])
        columns |= {name: np.fromiter(state[name], object) for name in members if name in state}
        return cls(**columns)

    store(cls, version, save, load)


_store_batch(Sweeps, 1, "position", "hit", "normal", "blocked_at", "steps", "start_blocked")
_store_batch(
    Hits, 2, "position", "hit", "target", "contact", "normal", "steps", members=("member",)
)
_store_batch(
    Moves,
    2,
    *("position", "start_blocked", "blocked_x", "blocked_y"),
    *("on_ground", "on_ceiling", "on_wall_left", "on_wall_right"),
    members=("hits", "ground", "entered", "exited"),
)
