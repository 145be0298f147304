"""Replacements for the mask collision functions of `pygame.sprite`, and a debug overlay.

A sprite's `mask` attribute may be a `pixcol.Mask` or a `pygame.Mask`. If it has none, its `image`
is used, which is slower, because an image is converted on every call. Its solid pixels are those
that pygame chooses, so an image with no transparency is solid all over.

As in pygame, the mask's top-left pixel lies at `rect.topleft`, whatever its origin. Importing this
module does not import pygame.

Notes
-----
These are the smaller ways in which `pixcol.Mask` differs from `pygame.Mask`.

- `Mask(surface)` applies both the alpha and the colour key of a surface that has both.
- `Mask.from_color` includes its tolerance, where `from_threshold` stops one short. It compares the
  alpha too if you give `(r, g, b, a)` or a `pygame.Color`. To compare two surfaces, pass the second
  in place of the colour.
- `point in mask` is false outside the mask, where `get_at` raises.
- `scale` takes factors and not a size, and samples the centre of each pixel.
- `orientation` measures about the exact centroid. pygame's `angle` drops the centroid's fraction
  first, and can be several degrees away.
- `outline` does not repeat its first point at the end.
- `components` trims each piece. The largest is `max(mask.components(), key=Mask.count)`.
- `bounds` gives a tuple, not a `pygame.Rect`.
- `to_surface` always leaves the empty pixels transparent.
- With no solid pixel, `centroid` and `bounds` give None and `components` an empty list, where
  pygame gives (0, 0) and an empty mask. Such a mask cannot be a collider.
- With a side of 0, `minkowski_difference` and `scale` give a 0x0 mask.
- The points of `minkowski_difference(a, b)` are the offsets at which `b` overlaps `a`. Those of
  `convolve` are shifted by the size of `b`.
"""

from __future__ import annotations

from itertools import cycle
from typing import Any

from pixcol._base.rects import box_of, clip, moved
from pixcol._base.types import PointLike, Rect
from pixcol._core import collide_mask, overlapping_sprites, to_point
from pixcol._model.body import Body
from pixcol._model.level import Level
from pixcol._model.mask import Mask
from pixcol._model.members import Area, Solid
from pixcol._model.world import World

__all__ = ["collide_mask", "draw_debug", "groupcollide"]

_Color = tuple[int, int, int, int]
_TERRAIN, _ONE_WAY, _SOLID = (128, 138, 158, 150), (230, 90, 190, 190), (0, 114, 220, 170)
_BODY, _SOLID_BODY, _AREA = (0, 200, 120, 170), (240, 160, 0, 170), (150, 110, 255, 110)
_SENSORS = (240, 228, 66, 110), (86, 200, 233, 110), (140, 230, 150, 110), (255, 170, 140, 110)
_CONTACT = 255, 30, 30


def groupcollide(groupa: Any, groupb: Any, dokilla: bool, dokillb: bool) -> dict[Any, list[Any]]:
    """Find the sprites of two groups whose masks overlap, without trying every pair.

    This returns and kills what pygame-ce's `groupcollide(..., collide_mask)` does, also for
    sprites with an `FRect`.

    Parameters
    ----------
    groupa : pygame.sprite.Group
        The first group. Each sprite needs a `rect`, and a `mask` or an `image`.
    groupb : pygame.sprite.Group
        The second group.
    dokilla : bool
        Whether to `kill()` the sprites of `groupa` that collide, after all collisions are found.
    dokillb : bool
        Whether to `kill()` the sprites of `groupb` that collide. Each is then hit only by the first
        sprite of `groupa` that reaches it.

    Returns
    -------
    dict
        For each sprite of `groupa` that collides, a list of the sprites of `groupb` that it hits.

    Examples
    --------
    >>> import pygame
    >>> from pixcol import Mask
    >>> from pixcol.pygame import groupcollide
    >>> def sprite(x):
    ...     new = pygame.sprite.Sprite()
    ...     new.mask, new.rect = Mask.disc(8), pygame.Rect(x, 0, 8, 8)
    ...     return new
    >>> bullets = pygame.sprite.Group(sprite(0))
    >>> rocks = pygame.sprite.Group(sprite(5), sprite(50))
    >>> hits = groupcollide(bullets, rocks, True, True)
    >>> len(hits), len(bullets), len(rocks)
    (1, 0, 1)
    """
    collisions = overlapping_sprites(tuple(groupa), tuple(groupb))
    if dokillb:
        candidates, collisions = collisions, {}
        for sprite, others in candidates.items():
            # Skip the sprites that an earlier collision has killed, as pygame does.
            if hit := [other for other in others if other in groupb]:
                collisions[sprite] = hit
                for other in hit:
                    other.kill()
    for sprite in collisions if dokilla else ():
        sprite.kill()
    return collisions


def draw_debug(surface: Any, world: World | Level, camera: PointLike = (0, 0)) -> None:
    """Draw what pixcol collides with over your game's picture, in translucent colours.

    The terrain is grey, one-way platforms are pink, and each sensor has a pale colour of its own.
    Solids are blue, areas violet, solid bodies orange, and other bodies green. A red line marks
    each side on which a body touches something. Members that are switched off are left out.

    Parameters
    ----------
    surface : pygame.Surface
        What to draw on, at one pixel for each pixel of the world.
    world : World or Level
        What to draw. Only the part that is in view takes time.
    camera : tuple of int or pygame.Rect, default (0, 0)
        The (x, y) in the world of the surface's top-left pixel. Of a rectangle, only the top-left
        corner is used.

    Raises
    ------
    TypeError
        If `world` is neither a `World` nor a `Level`.

    Examples
    --------
    >>> import pygame
    >>> from pixcol import Body, Level, Mask, World
    >>> from pixcol.pygame import draw_debug
    >>> world = World(Level(Mask.box(400, 10).shift((0, 50))))
    >>> player = Body(world.field(Mask.box(8, 8)), (210, 42))
    >>> screen = pygame.Surface((100, 60))
    >>> draw_debug(screen, world, camera=(200, 0))
    >>> tuple(screen.get_at((12, 49)))  # The player's feet touch the ground.
    (255, 30, 30, 255)
    """
    if not isinstance(world, World | Level):
        raise TypeError(f"world must be a World or a Level, not {type(world).__name__}")
    left, top = to_point(getattr(camera, "topleft", camera), "camera")
    view: Rect = left, top, surface.get_width(), surface.get_height()

    def show(mask: Mask, color: _Color, x: int = 0, y: int = 0) -> None:
        surface.blit(mask.to_surface(color), (x - mask.origin[0] - left, y - mask.origin[1] - top))

    level = world if isinstance(world, Level) else world.level
    colors = dict(zip(level.sensors, cycle(_SENSORS))) | {"solid": _TERRAIN, "one_way": _ONE_WAY}
    for name, layer in reversed(level._layers().items()):
        visible = clip(box_of(layer), view)
        if visible and (pixels := layer._crop(visible).trim()).width:
            show(pixels, colors[name])
    if isinstance(world, Level):
        return
    members = world.members_under(Mask.box(*view[2:]), (left, top))
    for member in members:
        mask, (x, y) = member._shape, member.position
        if mask.width > view[2] or mask.height > view[3]:
            mask = mask._crop(moved(view, (-x, -y)))
        show(mask, _color_of(member), x, y)
    for member in members:
        for side in _sides_touched(member) if isinstance(member, Body) else ():
            if line := clip(side, view):
                surface.fill(_CONTACT, moved(line, (-left, -top)))


def _color_of(member: Body | Solid | Area) -> _Color:
    if isinstance(member, Body):
        return _SOLID_BODY if member.solid or member.pushable else _BODY
    return _AREA if isinstance(member, Area) else _ONE_WAY if member.one_way else _SOLID


def _sides_touched(body: Body) -> list[Rect]:
    """The outermost row or column of the body, in each direction in which it cannot step."""
    position, can_step = body.position, body.field.can_step
    x, y, width, height = moved(body.collider._solid_box(), position)
    sides = {
        (-1, 0): (x, y, 1, height),
        (1, 0): (x + width - 1, y, 1, height),
        (0, -1): (x, y, width, 1),
        (0, 1): (x, y + height - 1, width, 1),
    }
    return [side for step, side in sides.items() if not can_step(position, step)]
