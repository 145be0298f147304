"""The Body class and the result of a bounce.

The methods that move a body are in csrc/python/world/motion.c, and their docstrings are in
_stubs/world.pyi. csrc/core/motion/motion.h follows a move on through the core.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, final

from pixcol._base.types import PointLike, Rule, Vector
from pixcol._core import FIXED_ONE, BodyBase, Field, Rules, register
from pixcol._model.field import field_in
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid
from pixcol._model.world_copies import Memo, deepcopy_member
from pixcol._model.world_links import in_two_parts, member_options
from pixcol._storage import State, declare, store_keywords

_DEFAULT_RULE = Rules()


@register
@final
@dataclass(frozen=True)
class Bounce:
    """The result of `Body.bounce`. It is true if the body hit something.

    Attributes
    ----------
    velocity : tuple of float
        The velocity to use in the next frame, in pixels per frame. It is unchanged if nothing was
        hit.
    normal : tuple of float or None
        The unit vector out of the surface hit: (0.0, -1.0) for a floor. None if nothing was hit.
    touched : frozenset of str
        The names of the sensors that the body overlapped on the way.
    hits : tuple of Solid and Body
        The members of a world that the body hit. As in a `Move`, comparisons and `repr` leave out
        this attribute and the next two.
    entered : tuple of Area
        The areas that the body came into, as for `Move.entered`.
    exited : tuple of Area
        The areas that the body left, as for `Move.exited`.
    """

    velocity: Vector
    normal: Vector | None
    touched: frozenset[str]
    hits: tuple[Solid | Body, ...] = field(default=(), compare=False, repr=False)
    entered: tuple[Area, ...] = field(default=(), compare=False, repr=False)
    exited: tuple[Area, ...] = field(default=(), compare=False, repr=False)

    def __bool__(self) -> bool:
        return self.normal is not None


@final
class Body(BodyBase):
    """A collider that keeps its own position, and can move by fractions of a pixel.

    The position is always in whole pixels, and the fraction is kept in `remainder`. A body does
    not keep a velocity: your game passes one to `move` in each frame. Bodies pass through each
    other, unless they are in a `World` and are `solid` or `pushable`.

    Parameters
    ----------
    field : Field
        The body's level and shape, from `Level.field`. If it comes from `World.field`, the body is
        added to that world.
    position : tuple of int
        The starting (x, y), in pixels. A body at a blocked position cannot move, so use
        `Field.nearest_free` if you are not sure that it fits.
    rule : Rule, default Rules()
        How to treat slopes, ledges and corners: a `Rules`, or a function of your own.
    solid : bool, default False
        If true, the body blocks the other bodies of its world, and carries those that stand on it.
    pushable : bool, default False
        If true, the body is solid, and a body that moves into it shoves it along, like a crate.
    data : object, optional
        Any object of your game's, such as the body's sprite.
    group : str, default "default"
        The name of the body's group.
    ignores : str or collection of str, optional
        The groups whose members it never meets.
    enabled : bool, default True
        If false, it meets no other member until you set `enabled`.

    Raises
    ------
    TypeError
        If `field` is not a `Field`, or `rule` is not a rule.

    Examples
    --------
    >>> from pixcol import Body, Level, Mask
    >>> level = Level(Mask.box(100, 10).shift((0, 50)))  # a floor at y = 50
    >>> body = Body(level.field(Mask.box(8, 8)), (10, 0))
    >>> fall_speed = 0
    >>> for frame in range(60):
    ...     fall_speed += 0.25
    ...     if body.move((0.5, fall_speed)).on_ground:
    ...         fall_speed = 0
    >>> body.position
    (40, 42)
    """

    __module__ = "pixcol"
    __slots__ = ("__weakref__",)

    def __new__(
        cls,
        field: Field,
        position: PointLike,
        *,
        rule: Rule = _DEFAULT_RULE,
        solid: bool = False,
        pushable: bool = False,
        data: Any = None,
        group: str = "default",
        ignores: str | Iterable[str] = (),
        enabled: bool = True,
    ) -> Body:
        body = cls._make(field)
        body.position, body.rule, body.solid, body.pushable = position, rule, solid, pushable
        body.data, body.group, body.ignores, body.enabled = data, group, ignores, enabled
        body.field = field  # This comes last, so that a bad argument adds nothing to a world.
        return body

    def __init_subclass__(cls) -> None:
        raise TypeError("Body cannot be subclassed; keep one in an attribute of your class")

    @property
    def remainder(self) -> Vector:
        """The fraction of a pixel that is carried to the next move, from -1 to 1 on each axis."""
        return self._remainder[0] / FIXED_ONE, self._remainder[1] / FIXED_ONE

    @property
    def collider(self) -> Mask:
        """The `Mask` of the body's shape. Change it with `set_collider`."""
        return self._shape

    def __reduce__(self) -> tuple[Any, ...]:
        return in_two_parts("Body", self, self.world)

    def __copy__(self) -> Body:
        """Make a copy of the body, in the same level but in no world."""
        return self._clone()

    def __deepcopy__(self, memo: Memo) -> Any:
        return deepcopy_member(self, memo)

    def __repr__(self) -> str:
        return f"<Body of {self.collider} at {self.position}>"


def _save_body(body: Body) -> State:
    field = body.field
    state = {"level": field.level, "collider": field.collider, "down": field.down}
    state |= {"options": member_options(body, "solid", "pushable"), "remainder": body._remainder}
    state["steering"] = body._steering
    return state | {"touched": sorted(body._touched), "flight": body._flight}


def _load_body(state: State) -> Any:
    if "options" not in state:
        return load_early_body(state)
    body = Body(field_in(state["level"], state), **state["options"])
    body._remainder, body._touched = state["remainder"], state["touched"]
    body._flight = state.get("flight", body._flight)  # Version 3 has none.
    body._steering = state.get("steering")
    return body


def load_early_body(state: State) -> Any:
    """Versions 1 and 2, in which a body of a world was that world and an index."""
    if "world" in state:
        return state["world"].bodies[state["index"]]
    own = state["body"]
    body = Body(field_in(state["level"], own), own["position"], rule=own["rule"])
    body._remainder = own["remainder"]
    return body


declare("Body", 4, _save_body, _load_body)
store_keywords(Bounce, 2, "velocity", "normal", "touched", "hits", "entered", "exited")
