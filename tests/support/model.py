"""A slow, obvious implementation of pixcol, for the tests to compare the real one with.

A shape is a Python set of (x, y) points, and every query follows its definition directly.
"""

from itertools import pairwise

import numpy as np

LEFT, RIGHT, UP, DOWN = DIRECTIONS = (-1, 0), (1, 0), (0, -1), (0, 1)


def add(p, q):
    return p[0] + q[0], p[1] + q[1]


def subtract(p, q):
    return p[0] - q[0], p[1] - q[1]


def negate(p):
    return -p[0], -p[1]


def dot(p, q):
    return p[0] * q[0] + p[1] * q[1]


def points(mask, at=(0, 0)):
    """The set of solid points of `mask` when its origin is placed at `at`."""
    rows, columns = np.nonzero(np.asarray(mask))
    left, top = subtract(at, mask.origin)
    return set(zip((columns + left).tolist(), (rows + top).tolist(), strict=True))


def first(found):
    """The topmost, then leftmost of the points, or None if there are none."""
    return min(found, key=lambda point: point[::-1], default=None)


def follow_line(start, end):
    """Yield the textbook Bresenham line, with each diagonal split into x and then y."""
    x, y = start
    yield x, y
    nx, ny = abs(end[0] - x), abs(end[1] - y)
    sx, sy = (1 if end[0] > x else -1), (1 if end[1] > y else -1)
    err = nx - ny
    while (x, y) != tuple(end):
        e2 = 2 * err
        if e2 > -ny:
            x, err = x + sx, err - ny
            yield x, y
        if e2 < nx:
            y, err = y + sy, err + nx
            yield x, y


def line(start, end):
    return list(follow_line(start, end))


def steps(delta):
    """The unit steps of the line from (0, 0) to `delta`."""
    return [subtract(b, a) for a, b in pairwise(line((0, 0), delta))]


def top_edges(platforms, down=DOWN):
    """The platform points that have no platform point directly above them."""
    return {point for point in platforms if subtract(point, down) not in platforms}


class Field:
    """The model of `pixcol.Field`. Sweeps and moves return dicts of the expected attributes."""

    def __init__(self, solid, collider, outside="empty", one_way=None, sensors=None, down=DOWN):
        self.down = down
        self.solid, self.collider = points(solid), points(collider)
        self.edges = top_edges(points(one_way), down) if one_way and down else set()
        self.sensors = {name: points(mask) for name, mask in (sensors or {}).items()}
        left, top = subtract((0, 0), solid.origin)
        beyond = {
            "left": lambda x, y: x < left,
            "top": lambda x, y: y < top,
            "right": lambda x, y: x >= left + solid.width,
            "bottom": lambda x, y: y >= top + solid.height,
        }
        sides = outside if isinstance(outside, dict) else dict.fromkeys(beyond, outside)
        self.walls = [beyond[side] for side in sides if sides[side] == "solid"]

    def covered(self, position):
        """The points that the collider covers at `position`."""
        left, top = position
        return {(left + x, top + y) for x, y in self.collider}

    def contact(self, position):
        covered = self.covered(position)
        return first((covered & self.solid) | {p for w in self.walls for p in covered if w(*p)})

    def blocked(self, position):
        covered = self.covered(position)
        return bool(covered & self.solid) or any(w(*p) for w in self.walls for p in covered)

    def can_step(self, position, direction):
        target = add(position, direction)
        if direction == self.down and self.edges:
            covered = self.covered(target)
            lowest = max(dot(point, direction) for point in covered)
            if {point for point in covered if dot(point, direction) == lowest} & self.edges:
                return False
        return not self.blocked(target)

    def touching(self, position):
        return {name for name, sensor in self.sensors.items() if sensor & self.covered(position)}

    def sweep(self, start, end):
        position, normal, taken, start_blocked = start, (0, 0), 0, self.blocked(start)
        for before, after in [] if start_blocked else pairwise(follow_line(start, end)):
            step = subtract(after, before)
            if not self.can_step(position, step):
                normal = subtract((0, 0), step)
                break
            position, taken = add(position, step), taken + 1
        return {
            "position": position,
            "hit": start_blocked or normal != (0, 0),
            "normal": normal,
            "blocked_at": subtract(position, normal),
            "steps": taken,
            "start_blocked": start_blocked,
        }

    def move(self, position, delta, rule, path=None):
        """`path` is the unit steps to take, if they are not those of the line to `delta`."""

        def progress(before, step, delta):
            """Where the rule goes, and whether that is forwards along `step`."""
            after = rule(self, before, step, delta)
            moved = subtract(after, before)
            return after, moved[0] * step[0] + moved[1] * step[1] > 0

        free = not self.blocked(position)
        result = {"start_blocked": not free, "blocked_x": False, "blocked_y": False}
        result["touched"] = self.touching(position)
        for step in (path or steps(delta)) if free else []:
            position, advanced = progress(position, step, delta)
            result["touched"] |= self.touching(position)
            result["blocked_x" if step[0] else "blocked_y"] |= not advanced
        down = self.down
        left, right = (UP, DOWN) if down in (LEFT, RIGHT) else (LEFT, RIGHT)
        return result | {
            "position": position,
            "on_ground": bool(free and down and not self.can_step(position, down)),
            "on_ceiling": bool(free and down and not self.can_step(position, negate(down))),
            "on_wall_left": free and not progress(position, left, left)[1],
            "on_wall_right": free and not progress(position, right, right)[1],
        }


def walk(field, position, path):
    """The position that a list of unit steps leads to, or None if one of them is refused."""
    for step in path:
        if not field.can_step(position, step):
            return None
        position = add(position, step)
    return position


def rules(
    step_up=1,
    step_down=None,
    corner_correction=0,
    ceiling_slide=0,
    diagonal_slide=0,
    one_way_slopes=False,
):
    """The model of `pixcol.Rules`: returns a rule function with these options."""
    step_down = step_up if step_down is None else step_down

    def rule(field, position, step, delta):
        down = field.down
        up, horizontal = down and negate(down), down and not dot(step, down)

        def grounded(at):
            return not field.can_step(at, down)

        def detour(sides, limit):
            """The end of the shortest detour to one of `sides`.

            Returns `position` if two sides tie, and None if there is no detour.
            """
            for k in range(1, limit + 1):
                if ends := [
                    at for side in sides if (at := walk(field, position, [side] * k + [step]))
                ]:
                    return ends[0] if len(ends) == 1 else position
            return None

        def onto_platform():
            """The lowest position on a platform that the step can climb to, or None."""
            ends = [walk(field, position, [up] * k + [step]) for k in range(step_up + 1)]
            first = next((k for k, end in enumerate(ends) if end), step_up)
            for k in range(first + 1, step_up + 1):
                if not ends[k]:
                    break
                if grounded(ends[k]):
                    on_platform = grounded(position) and not field.blocked(add(position, down))
                    heights = [k] if on_platform else range(1, k + step_up + 1)
                    above = (walk(field, position, [up] * height) for height in heights)
                    return None if any(at and grounded(at) for at in above) else ends[k]
            return None

        if one_way_slopes and horizontal and (end := onto_platform()):
            return end
        ahead = walk(field, position, [step])
        if ahead and horizontal and grounded(position) and dot(delta, down) >= 0:
            drops = (walk(field, ahead, [down] * k) for k in range(step_down + 1))
            return next((at for at in drops if at and grounded(at)), ahead)
        if not ahead and horizontal:
            limit = step_up if grounded(position) else min(step_up, 1)
            ahead = detour([up], limit) or detour([down], ceiling_slide)
        sides = [
            side for side in ([UP, DOWN] if step[0] else [LEFT, RIGHT]) if np.dot(side, delta) >= 0
        ]
        return (
            ahead
            or detour(sides, max(diagonal_slide, corner_correction * (step == up)))
            or position
        )

    return rule


def attributes(result, names):
    """The named attributes of a real result, as a dict to compare with the model's."""
    return {name: getattr(result, name) for name in names}


def posed(mask, angle=0, scale=(1, 1), flip_x=False, flip_y=False, pivot=(0, 0), shift=(0, 0)):
    """The solid points of `mask` after flipping, scaling and rotating it around `pivot`.

    A point is solid if its pixel's centre, moved by `shift`, maps back to a solid pixel.
    """
    reach = int(
        1.5 * max(scale) * (mask.width + mask.height + np.abs([*mask.origin, *pivot]).sum())
    )
    x, y = np.mgrid[-reach - 9 : reach + 9, -reach - 9 : reach + 9].reshape(2, -1)
    centres = (x + 0.5 + shift[0] - pivot[0]) + 1j * (y + 0.5 + shift[1] - pivot[1])
    back = centres * np.exp(1j * np.radians(angle))
    columns = (
        np.floor(back.real / scale[0] * (-1) ** flip_x + pivot[0]).astype(int) + mask.origin[0]
    )
    rows = np.floor(back.imag / scale[1] * (-1) ** flip_y + pivot[1]).astype(int) + mask.origin[1]
    solid = np.pad(mask, 1)[rows.clip(-1, mask.height) + 1, columns.clip(-1, mask.width) + 1]
    return set(zip(x[solid].tolist(), y[solid].tolist(), strict=True))


def posed_within(tolerance, mask, **pose):
    """Two sets: the posed points that must be solid, and those that may be.

    The sets differ where a rounding error of `tolerance` pixels could change the result.
    """
    shifts = [(dx, dy) for dx in (-tolerance, 0, tolerance) for dy in (-tolerance, 0, tolerance)]
    outcomes = [posed(mask, **pose, shift=shift) for shift in shifts]
    return set.intersection(*outcomes), set.union(*outcomes)
