"""Arithmetic on a stand-in position or delta must give what it gives on real ints."""

import functools
import itertools

import numpy as np
import pytest

from pixcol import Field, Level, Mask, Rules
from pixcol._trace.compiled import compile_for
from pixcol._trace.rule_tree import Scope
from pixcol.testing import compare, prove, verify

FIELD = Level(np.random.default_rng(0).random((12, 40)) < 0.3).field([[1]])
GRIP, OFFSETS = np.array([2, 3], np.uint8), np.array([1, -2], np.int32)


def rule_from(test):
    """It goes ahead only where `test(field, x, y, dx, dy)` is true."""

    def rule(field, position, direction, delta):
        return np.add(position, direction) if test(field, *position, *delta) else position

    return rule


def assert_agree(rule, fast):
    results = set()
    for x, dx, dy in itertools.product(range(-9, 40, 3), range(1, 5), range(-4, 5)):
        step = FIELD, (x, 5), (1, 0), (dx, dy)
        assert fast(*step) == tuple(rule(*step)), step
        results.add(fast(*step)[0] - x)
    assert results == {0, 1}


@pytest.mark.parametrize(
    "test",
    [
        lambda f, x, y, dx, dy: x & 0b101100 > 8,
        lambda f, x, y, dx, dy: 1 & ~x,
        lambda f, x, y, dx, dy: (x | 6) - (-3 ^ x) > 9,
        lambda f, x, y, dx, dy: x >> 2 << 2 == x,
        lambda f, x, y, dx, dy: (x + 1) // 4 * -8 < -20,
        lambda f, x, y, dx, dy: f.blocked((x // 4 * 4, y & ~1)),
        lambda f, x, y, dx, dy: f.blocked((OFFSETS[0] + x, y + OFFSETS[1])),
        lambda f, x, y, dx, dy: ~(GRIP[0] < dx) & ~(dy > np.float64(1.5)),
    ],
)
def test_at_any_speed(test):
    assert_agree(rule_from(test), compile_for(rule_from(test), Scope()))


def after_friction(speed):
    for _ in range(30):
        speed -= speed // 4
    return speed


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(
    "test",
    [
        lambda f, x, y, dx, dy: abs(GRIP[0] - abs(dx)) > 1,  # In NumPy 2, a uint8 wraps round.
        lambda f, x, y, dx, dy: (GRIP - abs(dy)).max() > 3,
        lambda f, x, y, dx, dy: np.hypot(dx, dy) > 2.5,
        lambda f, x, y, dx, dy: np.linalg.norm((dx, dy)) > 2.5,
        lambda f, x, y, dx, dy: after_friction(dy) > 1,
        lambda f, x, y, dx, dy: abs(dy) > abs(dx) and dx / dy > 0,  # It never divides by zero.
    ],
)
def test_up_to_a_speed(test):
    assert_agree(rule_from(test), compile_for(rule_from(test), Scope(max_speed=4)))


@pytest.mark.parametrize("cache", [functools.cache, functools.lru_cache(maxsize=8)])
def test_a_cache_gives_the_right_numbers_during_a_trace_and_after_it(cache):
    reach = cache(lambda speed: abs(speed) + 1)
    table = cache(lambda: [1, 2])
    rule = rule_from(
        lambda f, x, y, dx, dy: reach(max(-2, min(dx, 3))) > reach(max(-2, min(dy, 3))) + table()[0]
    )
    assert_agree(rule, compile_for(rule, Scope()))
    assert {type(reach(speed)) for speed in range(-2, 4)} == {int}


def test_a_cached_argument_serves_as_a_number_in_later_calls():
    same = functools.cache(lambda speed: speed)
    rule = rule_from(lambda f, x, y, dx, dy: f.blocked((x + same(dx % 3), 2 * same(dy % 3) + y)))
    for _ in range(2):
        assert_agree(rule, compile_for(rule, Scope()))
    assert (same(2) * 1.5, -same(1), f"{same(2)}", [5, 6, 7][same(1)]) == (3.0, -1, "2", 6)
    assert FIELD.move((0, -9), (same(2), same(0))).position == (2, -9)


def test_an_error_that_only_a_stand_in_causes_is_not_reported():
    def unbound(field, position, direction, delta):
        return Field.move(field, position, direction).position

    assert verify(FIELD, rule=unbound, max_speed=3, splittable=False).moves
    assert compare(FIELD, unbound, unbound, max_speed=3).differing == 0


def test_a_proof_ignores_an_error_that_needs_a_platform_if_there_are_none():
    def rule(field, position, direction, delta):
        below = position[0], position[1] + 1
        assert field.can_step(position, (0, 1)) or field.blocked(below)
        return Rules()(field, position, direction, delta)

    assert prove(rule, one_way=False, max_speed=1)
    for collider in None, Mask.box(2, 2):
        with pytest.raises(ValueError, match="raises AssertionError"):
            prove(rule, collider=collider, max_speed=1)
