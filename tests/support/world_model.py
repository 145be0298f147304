"""A slow, obvious implementation of `World`, for the tests to compare the real one with.

Shapes are sets of points, and every search looks at every member, in the order of adding.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, pairwise
from math import trunc

import model
from model import DOWN, RIGHT, add, dot, negate, subtract

STILL = 0, 0
FAR = 80  # further than any two shapes of the tests reach


@lru_cache(1 << 16)
def placed(shape, position):
    left, top = position
    return frozenset((left + x, top + y) for x, y in shape)


def times(step, count):
    return step[0] * count, step[1] * count


def signs(pair):
    return tuple((value > 0) - (value < 0) for value in pair)


def advance(remainder, velocity):
    """The whole pixels of a frame, and the new remainder. Speeds must be exact in binary."""
    total = [rest + Fraction(speed) for rest, speed in zip(remainder, velocity, strict=True)]
    return tuple(map(trunc, total)), tuple(value - trunc(value) for value in total)


def boxes_touch(a, b):
    """Whether the bounding boxes of two sets of points are less than a pixel apart."""
    return all(
        min(p[axis] for p in one) <= max(p[axis] for p in other) + 1
        for axis in (0, 1)
        for one, other in ((a, b), (b, a))
    )


@dataclass(eq=False, repr=False)
class Member:
    kind: str  # "body", "solid" or "area"
    shape: frozenset
    position: tuple
    group: str = "default"
    ignores: frozenset = frozenset()
    enabled: bool = True
    remainder: tuple = STILL
    # A solid or an area:
    velocity: tuple = STILL
    one_way: bool = False
    carries: bool = False
    next_shape: frozenset | None = None
    track: object = None  # a function that gives the points that the next step goes through
    follows: object = None
    # A body:
    terrain: model.Field | None = None
    rule: object = None
    followers: tuple = ()
    solid: bool = False
    pushable: bool = False
    touched: frozenset = frozenset()
    # A body's areas, or an area's bodies:
    was_read: bool = True  # since the last step
    inside: list = field(default_factory=list)
    crossed: list = field(default_factory=list)

    def follow(self, body):
        self.follows = body
        body.followers = (*body.followers, self)

    def __setattr__(self, name, value):
        for area in self.followers if name == "position" else ():
            area.position = add(area.position, subtract(value, self.position))
        super().__setattr__(name, value)

    def at(self, position=None):
        return placed(self.shape, position or self.position)

    @property
    def down(self):
        return self.terrain.down

    @property
    def blocks(self):
        return self.kind == "solid" or self.solid or self.pushable

    def overlaps(self, other):
        return not self.at().isdisjoint(other.at())

    def rests_on(self, other):
        return bool(self.down and self.at(add(self.position, self.down)) & other.at())

    def lands_on(self, position, platform):
        """Whether a step down from `position` takes the feet into the top of these points."""
        covered = self.at(add(position, self.down))
        if covered.isdisjoint(platform):
            return False
        lowest = max(dot(point, self.down) for point in covered)
        feet = {point for point in covered if dot(point, self.down) == lowest}
        return bool(feet & model.top_edges(platform, self.down))


class View:
    """The field of a body, in which the members for which `passes` is true are left out."""

    def __init__(self, world, body, passes=lambda other: False):
        self.body, self.down = body, body.down
        self.blockers = [
            other
            for other in world.met_by(body, "solid", "body")
            if other.blocks and not passes(other)
            # A body that is not solid can walk out of a solid body.
            if body.blocks or other.kind == "solid" or not body.overlaps(other)
        ]

    def refusing(self, position, step):
        there = self.body.at(add(position, step))
        return [
            other
            for other in self.blockers
            if not there.isdisjoint(other.at())
            if not other.one_way or (step == self.down and self.body.lands_on(position, other.at()))
        ]

    def can_step(self, position, step):
        return not self.refusing(position, step) and self.body.terrain.can_step(position, step)

    def blocked(self, position):
        return bool(self.refusing(position, STILL)) or self.body.terrain.blocked(position)

    def by_rule(self, step, delta=None):
        return self.body.rule(self, self.body.position, step, delta or step)


def is_body(member):
    return member.kind == "body"


def any_body_or_solid_overlapping(body):
    return lambda other: is_body(other) or (not other.one_way and other.overlaps(body))


class World:
    def __init__(self):
        self.members, self.crushed = [], {}

    def met_by(self, member, *kinds):
        return [
            other
            for other in self.members
            if other is not member and other.kind in kinds and member.enabled and other.enabled
            if other.group not in member.ignores and member.group not in other.ignores
            if other.follows is not member and member.follows is not other
        ]

    def remove(self, member):
        self.members = [one for one in self.members if member not in (one, one.follows)]

    def cross(self, body, areas):
        body.crossed = body.crossed + areas
        for area in areas:
            area.crossed = [*area.crossed, body]

    def bodies_met(self, area):
        now = [body for body in self.met_by(area, "body") if body.overlaps(area)]
        met = {body for body in area.crossed if body in self.members and body not in area.inside}
        area.inside, area.crossed, area.was_read = now, [], True
        return met | set(now)

    def areas_under(self, body):
        return [area for area in self.met_by(body, "area") if area.overlaps(body)]

    def carrier_of(self, body):
        """The first solid body that `body` stands on, if nothing but bodies holds it up."""
        if not body.down or not body.terrain.can_step(body.position, body.down):
            return None
        under = View(self, body).refusing(body.position, body.down)
        return under[0] if under and all(map(is_body, under)) else None

    # One round: bodies are pushed, and then riders are carried.

    def begin_round(self):
        self.start = {member: member.position for member in self.members}
        self.riders, self.pushed = {}, set()

    def displacement(self, member):
        return subtract(member.position, self.start[member])

    def newly_overlap(self, a, b):
        return a.overlaps(b) and a.at(self.start[a]).isdisjoint(b.at(self.start[b]))

    def add_riders_of(self, carriers):
        for carrier in (queue := list(carriers)):
            for body in self.met_by(carrier, "body") if carrier.blocks else ():
                free = body not in self.riders and body not in self.crushed
                if free and body.rests_on(carrier) and self.carrier_of(body) is carrier:
                    self.riders[body] = carrier
                    queue.append(body)

    def followed_to(self, body, by, passes):
        """A rider rises before it goes sideways, and sinks afterwards."""
        view, at, down = View(self, body, passes), body.position, body.down or STILL
        vertical = (by[0], 0) if down[0] else (0, by[1])
        parts = [vertical, subtract(by, vertical)]
        for part in parts if dot(by, down) < 0 else parts[::-1]:
            for _ in range(max(map(abs, part))):
                at = add(at, signs(part)) if view.can_step(at, signs(part)) else at
        return at

    def end_round(self):
        carried = []
        for body, carrier in self.riders.items():
            if carrier and body not in self.pushed and body not in self.crushed:
                body.position = self.followed_to(body, self.displacement(carrier), is_body)
                carried += [body] * any(self.displacement(body))

        def solid_bodies_hit(body):
            return [
                b for b in self.met_by(body, "body") if b.blocks and self.newly_overlap(body, b)
            ]

        stuck = taken_back = [body for body in carried if solid_bodies_hit(body)]
        while stuck:
            for body in stuck:
                body.position = self.start[body]
            stuck = [
                body
                for body in carried
                if body not in taken_back
                if {self.riders[body], *solid_bodies_hit(body)} & set(taken_back)
            ]
            taken_back = taken_back + stuck
        for body in filter(is_body, self.members):
            if any(self.displacement(body)):
                body.touched |= body.terrain.touching(body.position)
            areas = self.met_by(body, "area")
            self.cross(body, [area for area in areas if self.newly_overlap(body, area)])

    def yielding(self, body, step):
        """A body's view, without the bodies that might make way for this step."""
        carrier = None if step == body.down else self.carrier_of(body)

        def passes(other):
            rides = is_body(other) and body.blocks and other.rests_on(body)
            return other is not carrier and (rides or (other.pushable and step != body.down))

        return View(self, body, passes)

    def shoved_to(self, body, step):
        view = View(self, body)
        return (view if view.can_step(body.position, step) else self.yielding(body, step)).by_rule(
            step
        )

    def pushed_to(self, body, step, climbs=True, through=None):
        carrier = None if step == body.down else self.carrier_of(body)
        passes = any_body_or_solid_overlapping(body)
        view = View(self, body, lambda one: one is through or (one is not carrier and passes(one)))
        if view.can_step(body.position, step):
            return add(body.position, step)
        return view.by_rule(step) if climbs else body.position

    def rides(self, body, pusher, offset):
        if body in self.crushed or not (pusher.blocks and body.rests_on(pusher)):
            return False
        return dot(offset, body.down) < 0 or self.carrier_of(body) is pusher

    def makes_way(self, body, pusher, offset, step, by_solid):
        if body in self.crushed:
            return body.position
        if self.rides(body, pusher, offset):
            if by_solid and not dot(step, body.down) and dot(self.displacement(body), step) > 0:
                offset = subtract(offset, step)  # The solid has already pushed it along.
            return self.followed_to(body, offset, any_body_or_solid_overlapping(body))
        if by_solid:
            return self.pushed_to(body, step)
        return (
            self.shoved_to(body, step) if body.pushable and step != pusher.down else body.position
        )

    def plan(self, first, to, step, by_solid=False):
        """Where each body of a chain goes, or None if some cannot. `squeezed` then has those."""
        plan, pushed_by, self.squeezed = {first: to}, {first: None}, set()

        def runs_into(pusher, body):
            passes = not body.blocks or (not pusher.blocks and pusher.overlaps(body))
            return not passes and pusher.at(plan[pusher]) & body.at(plan.get(body))

        def makes_way(body, pusher):
            again = body in plan  # It may be planned again only to be lifted by the other.
            if again and not self.rides(body, pusher, subtract(plan[pusher], pusher.position)):
                body, pusher = pusher, body
            offset = subtract(plan[pusher], pusher.position)
            if again and (body is first or not self.rides(body, pusher, offset)):
                return False
            to = self.makes_way(body, pusher, offset, step, by_solid)
            if again and dot(subtract(to, plan[body]), body.down) >= 0:
                return False
            plan[body] = to
            pushed_by.setdefault(body, pusher)
            queue.append(body)
            in_the_way = again and body in self.met_by(first, "body") and runs_into(first, body)
            return not runs_into(pusher, body) and not in_the_way

        for pusher in (queue := [first]):
            there = plan[pusher]
            for body in self.met_by(pusher, "body") if there != pusher.position else ():
                if (
                    plan[pusher] == there
                    and runs_into(pusher, body)
                    and not makes_way(body, pusher)
                ):
                    for one in (body, pusher):
                        while one:
                            self.squeezed.add(one)
                            one = pushed_by[one]
        return None if self.squeezed else plan

    def commit(self, plan):
        self.add_riders_of(plan)
        self.pushed |= plan.keys()
        for body, to in plan.items():
            body.position = to

    def push_by_solid(self, body, step, climbs, through=None):
        to, self.squeezed = self.pushed_to(body, step, climbs, through), set()
        plan = to != body.position and self.plan(body, to, step, by_solid=True)
        if plan:
            self.commit(plan)
        return plan

    def crush_squeezed(self, solid):
        self.crushed = dict.fromkeys(self.squeezed, solid) | self.crushed

    # Body.move

    def try_step(self, body, step, delta, shoving=True):
        """The plan for one step of a move."""
        view = View(self, body)
        if shoving and not view.can_step(body.position, step):
            to = self.yielding(body, step).by_rule(step, delta)
            if plan := {body: to} if to == body.position else self.plan(body, to, step):
                return plan
        return {body: view.by_rule(step, delta)}

    def move(self, body, velocity):
        """Returns the attributes that the `Move` should have, and the members that it names."""
        self.crushed, down, heading = {}, body.down, signs(velocity)
        delta, remainder = advance(body.remainder, velocity)
        intent = delta[0] or heading[0], delta[1] or heading[1]
        free = not View(self, body).blocked(body.position)
        result, hits = {"start_blocked": not free, "blocked_x": False, "blocked_y": False}, []
        body.touched |= body.terrain.touching(body.position)
        self.cross(body, self.areas_under(body))
        for area in [one for one in self.members if one.follows is body]:
            for other in self.met_by(area, "body"):
                self.cross(other, [area] if other.overlaps(area) else [])
        for step in model.steps(delta) if free else ():
            before, plan = body.position, self.try_step(body, step, intent)
            if plan[body] != before:
                self.begin_round()
                self.commit(plan)
                self.end_round()
            if dot(subtract(body.position, before), step) <= 0:
                result["blocked_x" if step[0] else "blocked_y"] = True
                hits += View(self, body).refusing(before, step)

        def stopped(step):
            to = self.try_step(body, step, step, shoving=dot(heading, step) > 0)[body]
            return free and dot(subtract(to, body.position), step) <= 0

        def touches(step):
            return free and not View(self, body).can_step(body.position, step)

        def lifts(up):
            rising = dot(heading, up) > 0 and self.yielding(body, up).can_step(body.position, up)
            return rising and self.plan(body, add(body.position, up), up)

        right = DOWN if down and down[0] else RIGHT
        result |= {"on_wall_left": stopped(negate(right)), "on_wall_right": stopped(right)}
        result["on_ground"] = bool(down and touches(down))
        result["on_ceiling"] = bool(down and touches(negate(down)) and not lifts(negate(down)))
        if free:
            steps = signs((remainder[0], 0)), signs((0, remainder[1]))
            body.remainder = tuple(
                0
                if rest and (not down or not dot(step, down) or touches(step)) and stopped(step)
                else rest
                for rest, step in zip(remainder, steps, strict=True)
            )
            for axis, step in enumerate(steps):
                if dot(step, heading) > 0 and not delta[axis] and not body.remainder[axis]:
                    hits += View(self, body).refusing(body.position, step)
        under = View(self, body).refusing(body.position, down) if result["on_ground"] else []
        inside = self.areas_under(body)
        entered = [area for area in dict.fromkeys(body.crossed) if area not in body.inside]
        exited = [area for area in body.inside + entered if area not in inside]
        result |= {"position": body.position, "touched": body.touched}
        body.touched, body.inside, body.crossed = frozenset(), inside, []
        body.was_read = True
        members = {"hits": list(dict.fromkeys(hits)), "entered": entered, "exited": exited}
        return result, members | {"ground": under[:1]}

    # World.step

    def check_for_crush(self, body, *kinds):
        for other in self.met_by(body, *kinds):
            if other.blocks and not other.one_way and other.overlaps(body):
                self.crushed.setdefault(body, other)

    def step(self):
        """Returns a (body, crusher) for each crush."""
        self.crushed, bodies, paths = {}, [*filter(is_body, self.members)], {}
        for one in self.members:
            if not one.was_read and one.kind == "area":
                one.inside, one.crossed = [], []
            elif not one.was_read:
                one.crossed = [area for area in one.crossed if area in self.members]
            one.was_read = False
        for solid in self.members:
            if solid.next_shape:
                Reshaping(self, solid).run()
        for body in bodies:
            self.check_for_crush(body, "solid", "body" if body.blocks else None)
            self.cross(body, self.areas_under(body))
        for mover in self.members:
            if mover.track:
                legs = pairwise([mover.position, *mover.track()])
                paths[mover] = [step for a, b in legs for step in model.steps(subtract(b, a))]
                mover.velocity = (1, 0) if paths[mover] else STILL  # Only whether it moves counts.
            elif any(mover.velocity):
                delta, mover.remainder = advance(mover.remainder, mover.velocity)
                paths[mover] = model.steps(delta)
        while steps := {mover: path.pop(0) for mover, path in paths.items() if path}:
            self.run_round(steps, bodies)
        return [(body, self.crushed[body]) for body in bodies if body in self.crushed]

    def run_round(self, steps, bodies):
        self.begin_round()
        near = [
            body
            for body in bodies
            if body not in self.crushed
            if any(
                mover in steps
                and (mover.blocks or mover.carries)
                and boxes_touch(mover.at(), body.at())
                for mover in self.met_by(body, "solid", "area")
            )
        ]
        for body in near:
            under = View(self, body).refusing(body.position, body.down) if body.down else []
            for mover in self.met_by(body, "solid", "area"):
                if any(mover.velocity) and (
                    mover in under or (mover.carries and mover.overlaps(body))
                ):
                    self.riders.setdefault(body, mover)
        self.add_riders_of(self.riders)
        for mover, step in steps.items():
            mover.position = add(mover.position, step)
        pushed = []
        for body in near:
            crusher = None
            for solid in self.met_by(body, "solid"):
                if solid in steps and self.runs_into(solid, body, steps[solid]):
                    plan = self.push_by_solid(body, steps[solid], climbs=not solid.one_way)
                    pushed += [(one, solid) for one in plan or () if not solid.one_way]
                    self.riders[body], crusher = None, solid
            if crusher:
                self.check_for_crush(body, "solid")
                if body in self.crushed and not crusher.one_way:
                    self.crush_squeezed(crusher)
        self.end_round()
        for carrier, solid in pushed:
            for rider, its_carrier in self.riders.items():
                if its_carrier is carrier and not rider.blocks and rider.overlaps(carrier):
                    self.crushed.setdefault(rider, solid)

    def runs_into(self, solid, body, step):
        if not solid.one_way:
            return solid.overlaps(body)
        return negate(step) == body.down and body.lands_on(add(body.position, step), solid.at())


class NoWayError(Exception):
    pass


class Reshaping:
    """A solid takes on its next shape, and makes room for it."""

    def __init__(self, world, solid):
        self.world, self.solid, self.before = world, solid, solid.at()
        solid.shape, solid.next_shape = solid.next_shape, None
        self.after = solid.at()

    def run(self):
        bodies = self.world.met_by(self.solid, "body")
        for body in [b for b in bodies if boxes_touch(b.at(), self.before | self.after)]:
            rider = self.stands_on(body, body.position, self.before)
            if not self.solid.one_way and body.at() & self.after:
                if body.at().isdisjoint(self.before):
                    self.push_out(body, rider)
            elif rider:
                self.lift(body)

    def stands_on(self, body, position, points):
        if not body.down:
            return False
        if self.solid.one_way:
            return body.lands_on(position, points)
        return bool(body.at(add(position, body.down)) & points and not body.at(position) & points)

    @staticmethod
    def steps_until(body, step, test):
        return next((k for k in range(1, FAR) if test(add(body.position, times(step, k)))), 0)

    def surfaces(self, body, points):
        """Each run of consecutive heights at which the body stands on the points."""
        up = negate(body.down)
        runs = groupby(
            range(FAR), lambda k: self.stands_on(body, add(body.position, times(up, k)), points)
        )
        return [list(heights) for stands, heights in runs if stands]

    def lift(self, body):
        (was, *overhead), up = self.surfaces(body, self.before), negate(body.down)
        for now in self.surfaces(body, self.after)[:1]:
            if not overhead or 2 * now[0] < overhead[0][0]:
                rises = max(now[0], now[-1] - was[-1]), now[0]
                any(self.try_way(body, up, rise, lifting=True) for rise in rises)

    def push_out(self, body, rider):
        down = body.down or DOWN
        right = DOWN if down[0] else RIGHT
        steps = [negate(down), negate(right), right, down]
        away = [
            s
            for s in steps
            if self.steps_until(body, negate(s), lambda at: body.at(at) & self.before)
        ]

        def distance(step):
            return self.steps_until(body, step, lambda at: body.at(at).isdisjoint(self.after))

        def drops_rider(step):
            end = add(body.position, times(step, distance(step)))
            return rider and not self.stands_on(body, end, self.after)

        ways = sorted((drops_rider(s), distance(s), i, s) for i, s in enumerate(away or steps))
        if not any(self.try_way(body, step, 2 * length, False) for _, length, _, step in ways):
            self.try_way(body, ways[0][3], 2 * ways[0][1], lifting=False)
            self.world.crush_squeezed(self.solid)

    def try_way(self, body, step, distance, lifting):
        world = self.world
        saved = [(one, one.position, one.touched, one.crossed) for one in world.members]
        with suppress(NoWayError):
            for _ in range(distance):
                world.begin_round()
                if not world.push_by_solid(body, step, not lifting, through=self.solid):
                    raise NoWayError
                world.end_round()
                if not self.solid.one_way and body.at() & self.before & self.after:
                    raise NoWayError
                if not lifting and body.at().isdisjoint(self.after):
                    return True
            if lifting:
                return True
        for one, *state in sorted(saved, key=lambda entry: bool(entry[0].follows)):
            one.position, one.touched, one.crossed = state
        return False
