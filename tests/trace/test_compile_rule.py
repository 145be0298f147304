"""A compiled rule must do exactly what its function does."""

import copy
import dataclasses
import enum
import functools
import pickle
import random

import draws
import faulty
import good_rules
import numpy as np
import pytest
from random_rules import random_rule

from pixcol import Body, Level, Mask, Rules, Solid, World, compile_rule
from pixcol._trace.compiled import compile_for
from pixcol._trace.rule_tree import Scope
from pixcol.testing import explain_move

walk = Rules()
DOWNS = (0, 1), (0, -1), (1, 0), (-1, 0), None


def random_field(rng, down=(0, 1)):
    solid = Mask(draws.terrain(rng, 40, 16), origin=rng.integers(-3, 4, 2))
    world = World(Level(solid, **draws.layers(rng, solid)))
    world.add(Solid(Mask.box(5, 2), (9, 7), one_way=bool(rng.integers(2))))
    return (world if rng.integers(2) else world.level).field(draws.collider(rng, 3), down=down)


def assert_agree(rule, rng):
    fast = compile_rule(rule)
    for down in DOWNS:
        field, drop = random_field(rng, down), bool(rng.integers(4) == 0)
        for start, delta in zip(*draws.moves(rng, field, 40), strict=True):
            expected = field.move(start, delta, rule=rule, drop=drop)
            assert field.move(start, delta, rule=fast, drop=drop) == expected, (start, delta)


@pytest.mark.parametrize(
    "seeds",
    [range(2, 5), pytest.param([0, 1, *range(5, 60)], marks=pytest.mark.slow)],
    ids=["few", "many"],
)
def test_random_rules_on_random_levels(seeds):
    for seed in seeds:
        rule = random_rule(seed)
        print(seed, rule.source)
        assert_agree(rule, np.random.default_rng(seed))


class Side(enum.IntEnum):
    LEFT = -1


@dataclasses.dataclass(frozen=True)
class Climber:
    height: int

    def __call__(self, field, position, direction, delta):
        height = self.height if direction[0] == Side.LEFT else 1
        return Rules(step_up=height)(field, position, direction, delta)


def with_numpy(field, position, direction, delta):
    ahead = np.add(position, direction)
    return ahead if np.dot(direction, delta) > 0 and not field.blocked(ahead) else position


def conveyor(by, field, position, direction, delta):
    x, y = walk(field, position, direction, delta)
    return (x + by, y) if y > 9 and x % 4 == 0 and not field.blocked((x + by, y)) else (x, y)


def teleports(field, position, direction, delta):
    return (3, 1) if position[0] > 30 and not field.blocked((3, 1)) else position


@dataclasses.dataclass
class Player:
    """The rule uses neither the constructor nor the random source."""

    rng: random.Random = dataclasses.field(default_factory=random.Random)

    def __post_init__(self):
        self.height = random.choice([2, 2])

    def rule(self, *step):
        return Rules(step_up=self.height)(*step)


class Vector:
    def __init__(self, x, y):
        self.x, self.y = x, y

    def __add__(self, other):
        return type(self)(self.x + other.x, self.y + other.y)


def with_vectors(field, position, direction, delta):
    to = Vector(*position) + Vector(*direction)
    return position if field.blocked((to.x, to.y)) else (to.x, to.y)


def with_asserts(field, position, direction, delta):
    """pytest rewrites these. The first fails only where no move calls the rule."""
    assert not field.blocked(position)
    assert abs(direction[0]) + abs(direction[1]) == 1
    return walk(field, position, direction, delta)


def misuses_is(field, position, direction, delta):
    falls = direction is field.down  # This is never true in a real move.
    return position if falls else walk(field, position, direction, delta)


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule",
    [
        good_rules.ledge_assist,
        good_rules.dash,
        good_rules.ladder,
        good_rules.stays_on_ledges,
        faulty.trips_at_one_place_and_speed,
        Climber(3),
        with_numpy,
        functools.partial(conveyor, -1),
        teleports,
        Player().rule,
        with_vectors,
        with_asserts,
        misuses_is,
        lambda *step: compiled_dash(*step),
    ],
)
def test_ordinary_python(rule):
    assert_agree(rule, np.random.default_rng(1))


compiled_dash = compile_rule(good_rules.dash)
SLOPE = Level(Mask.from_text("......\n......\n....##\n....##\n######")).field([[1]])


def test_a_fault_at_one_place_and_speed_is_kept():
    field = Level([[0]]).field([[1]])
    fast = compile_for(faulty.trips_at_one_place_and_speed, Scope())
    assert field.move((17, 2), (3, -2), rule=fast).position == (17, 2)
    assert field.move((18, 2), (3, -2), rule=fast).position == (21, 0)


def test_every_short_delta_and_the_first_long_ones():
    def limps(field, position, direction, delta):
        refused = (delta[0] + 3 * delta[1] + direction[0] + 2 * direction[1]) % 5 == 0
        return position if refused else walk(field, position, direction, delta)

    field = Level(np.eye(80, dtype=bool)).field(Mask.box(2, 2))
    fast = compile_for(limps, Scope())
    for dx in range(-18, 19):
        for dy in range(-18, 19):
            expected = field.move((40, 30), (dx, dy), rule=limps)
            assert field.move((40, 30), (dx, dy), rule=fast) == expected, (dx, dy)


def test_batches_on_threads():
    rng = np.random.default_rng(2)
    field = random_field(rng)
    starts, deltas = draws.moves(rng, field, 500)
    expected = field.move_many(starts, deltas, rule=good_rules.dash).position
    found = field.move_many(starts * 100, deltas * 100, rule=compiled_dash, threads=2).position
    assert np.array_equal(found, np.tile(expected, (100, 1)))


def test_bodies_and_explanations():
    bodies = [Body(SLOPE, (0, 3), rule=rule) for rule in (good_rules.dash, compiled_dash)]
    assert [body.move((5.5, 0)).position for body in bodies] == [(5, 1), (5, 1)]
    plain, fast = (explain_move(SLOPE, (0, 3), (5, 0), rule=body.rule) for body in bodies)
    assert (fast.steps, str(fast), fast.as_test()) == (plain.steps, str(plain), plain.as_test())


def test_a_blocked_result_raises_the_functions_own_error():
    field, messages = Level(np.ones((3, 1))).field([[1]]), []
    for rule in faulty.climbs_without_looking, compile_for(faulty.climbs_without_looking, Scope()):
        for move in field.move, field.move_many:
            with pytest.raises(ValueError) as caught:
                move((-2, 2), (2, 0), rule=rule)
            messages.append(str(caught.value))
    assert messages[:2] == messages[2:]


def test_it_is_a_snapshot_that_pickles():
    tuning = {"height": 2}
    fast = compile_rule(lambda *step: Rules(step_up=tuning["height"])(*step))
    tuning["height"] = 0
    for rule in fast, pickle.loads(pickle.dumps(fast)), copy.deepcopy(fast):
        assert (rule, SLOPE.move((0, 3), (5, 0), rule=rule).position) == (fast, (5, 1))
    assert compiled_dash.__name__ == pickle.loads(pickle.dumps(compiled_dash)).__name__ == "dash"


def test_a_rule_that_cannot_be_traced_for_one_down_raises_only_there():
    def falls(field, position, direction, delta):
        (x, y), (dx, dy) = position, field.down  # This fails for None.
        return (x + dx, y + dy) if field.can_step(position, field.down) else position

    for rule in (fast := compile_rule(falls)), pickle.loads(pickle.dumps(fast)):
        assert SLOPE.level.field([[1]], down=(-1, 0)).move((3, 0), (0, 2), rule=rule).position == (
            1,
            0,
        )
        from_above = SLOPE.level.field([[1]], down=None)
        for move in from_above.move, from_above.move_many:
            with pytest.raises(
                ValueError,
                match=r"(?s)falls cannot be compiled for a field with down=None.*fails for None",
            ):
                move((0, 0), (1, 0), rule=rule)


def test_a_rule_for_one_scope_refuses_another_down():
    fast = compile_for(good_rules.dash, Scope(down=None))
    assert SLOPE.level.field([[1]], down=None).move((0, 3), (5, 0), rule=fast).position == (3, 3)
    with pytest.raises(ValueError, match="only for down=None"):
        SLOPE.move((0, 3), (5, 0), rule=fast)


@pytest.mark.parametrize(
    "row",
    [
        (),
        ("jump", (0, 0, False, False), 0, 0),
        ("blocked", (0, 0, False, False), 1, 0),
        ("blocked", (1 << 20, 0, False, False), 0, 0),
        ("touches", (0, 0, False, False), 0, 0),
        ("at least", "z", 1, 0, 0),
        ("at least", "+", 1, 0, 0),
        ("at least", ("dx", 1, 1), 1, 0, 0),
        ("at least", ("//", "x", 0), 1, 0, 0),
        ("at least", ("%", "x", "y"), 1, 0, 0),
        ("at least", functools.reduce(lambda half, _: ("+", half, half), range(40), "x"), 1, 0, 0),
    ],
    ids=lambda row: str(len(row)),
)
def test_a_damaged_tree_is_refused(row):
    stay = "result", (0, 0, False, False), True
    make = type(compiled_dash)._make
    assert make((((stay, ("at least", ("%", "x", 2), 1, 0, 0)), (1, 1, 1, 1)),) * 5)
    with pytest.raises((ValueError, TypeError, IndexError)):
        make((((stay, row), (1, 1, 1, 1)),) * 5)


def test_what_runs_in_c_already_is_returned():
    assert (compile_rule(walk), compile_rule(compiled_dash)) == (walk, compiled_dash)
    with pytest.raises(TypeError, match="rule"):
        compile_rule(3)
