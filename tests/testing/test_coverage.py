"""By default, a check covers every sensor and every speed that the rule tells apart."""

import enum
import math
import pickle

import faulty
import numpy as np
import pytest

from pixcol import Level, Rules, compile_rule
from pixcol._trace.questions import AtLeast, evaluate
from pixcol._trace.speeds import first_speeds
from pixcol.testing import compare, prove, verify

WALL = Level.from_tiles([[-1, 0, -1]] * 3, {0: [[1]]}).field([[1]])
ONLY_THROUGH = {"mirrored": False, "splittable": False}


def hops_when(test):
    def rule(field, position, direction, delta):
        chosen = faulty.hops_thin_walls if test(field, position, *delta) else faulty.good
        return chosen(field, position, direction, delta)

    return rule


def broken(report):
    return [failure.property for failure in report.failures]


class Sensor(str, enum.Enum):
    ICE = "ice"


@pytest.mark.slow
@pytest.mark.parametrize(
    "test",
    [
        lambda touched, dx: "ice" in touched,
        lambda touched, dx: Sensor.ICE in touched,
        lambda touched, dx: "ice" in touched and "wind" in touched,
        lambda touched, dx: touched & {"ice", "mud"},
        lambda touched, dx: touched == {"ice"},
        lambda touched, dx: bool(touched),
        lambda touched, dx: touched and "water" not in touched,
        lambda touched, dx: not touched <= {"water", "other"},
        lambda touched, dx: abs(dx) > 16 and "ice" in touched,
    ],
)
def test_prove_finds_the_sensors_that_a_rule_asks_about(test):
    rule = hops_when(lambda field, at, dx, dy: test(field.touching(at), dx))
    (failure,) = prove(rule, **ONLY_THROUGH).failures
    assert (failure.property, bool(failure.field.level.sensors)) == ("never_through", True)


def test_listed_sensors_add_to_those_that_the_rule_names():
    assert broken(prove(faulty.blown_by_wind, sensors=["water"], max_speed=2)) == ["mirrored"]
    assert prove(hops_when(lambda field, at, dx, dy: "solid" in field.touching(at)), max_speed=2)


def test_a_rule_that_reads_every_name_needs_a_list():
    rule = hops_when(lambda field, at, dx, dy: any(n[0] == "i" for n in field.touching(at)))
    with pytest.raises(ValueError, match=r"list the sensors(.|\n)*n\[0\]"):
        prove(rule)
    assert broken(prove(rule, sensors=["ice"], max_speed=2)) == ["never_through"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "test",
    [
        lambda dx, dy: abs(dx) >= 17,
        lambda dx, dy: dx == -18,
        lambda dx, dy: dy > 17,
        lambda dx, dy: dx * dx + dy * dy > 600,
        lambda dx, dy: min(abs(dx) // 6, 3) in [3],
    ],
)
def test_prove_reaches_the_speed_at_which_a_rule_changes(test):
    rule = hops_when(lambda field, at, dx, dy: test(dx, dy))
    assert prove(rule, max_speed=16, **ONLY_THROUGH)
    assert broken(prove(rule, **ONLY_THROUGH)) == ["never_through"]


@pytest.mark.parametrize(
    "rule",
    [
        hops_when(lambda field, at, dx, dy: abs(dx) >= 6),
        compile_rule(hops_when(lambda field, at, dx, dy: dy < -5)),
        hops_when(lambda field, at, dx, dy: at[0] + dx > 9 and at[0] == 0),
        hops_when(
            lambda field, at, dx, dy: field.level.tile_at((at[0] + 1, at[1])) == 0 and dx > 5
        ),
    ],
)
def test_verify_and_compare_reach_the_speed_at_which_a_rule_changes(rule):
    how = {"region": (0, 1, 1, 1)}
    assert verify(WALL, rule=rule, max_speed=4, **how, **ONLY_THROUGH)
    assert broken(verify(WALL, rule=rule, **how, **ONLY_THROUGH)) == ["never_through"]
    assert compare(WALL, rule, Rules(), **how).differing


def test_a_good_rule_is_ok_at_the_speeds_that_it_needs():
    def dash(field, position, direction, delta):
        return Rules(step_up=2 if abs(delta[0]) > 16 else 1)(field, position, direction, delta)

    report = prove(dash, splittable=False)
    assert (report.ok, report.max_speed) == (True, 18)
    assert (
        verify(WALL, rule=faulty.good).max_speed,
        prove(lambda *step: Rules()(*step)).max_speed,
    ) == (4, 16)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("test", "reason"),
    [
        (lambda dx, dy: abs(dx) > 100, "beyond 64 px"),
        (lambda dx, dy: dy == 5000, "beyond 64 px"),
        (lambda dx, dy: math.sqrt(abs(dx)) > 6, "exact value of the delta"),
    ],
)
def test_a_check_that_cannot_cover_every_speed_is_not_ok(test, reason):
    rule = hops_when(lambda field, at, dx, dy: test(dx, dy))
    for report in (
        prove(rule, never_through=False, **ONLY_THROUGH),
        verify(WALL, rule=rule, region=(9, 9, 1, 1), **ONLY_THROUGH),
    ):
        assert (report.ok, report.failures, report.undecided) == (False, (), report.properties)
        assert (reason in repr(report), "max_speed" in repr(report)) == (True, True)
        assert pickle.loads(pickle.dumps(report)) == report
    assert verify(WALL, rule=rule, max_speed=3)
    with pytest.raises(ValueError, match=reason):
        compare(WALL, Rules(), rule)


@pytest.mark.parametrize("seed", range(4))
def test_first_speeds_against_a_plain_count(seed):
    rng = np.random.default_rng(seed)
    terms = "dx", "dy", ("+", "dx", "dy"), ("%", "dy", 7), ("*", "dx", "dy")
    tests = {AtLeast(terms[i], int(rng.integers(-12, 12))) for i in rng.integers(5, size=3)}
    first = {}
    for dx, dy in sorted(np.argwhere(np.ones((41, 41))) - 20, key=lambda delta: max(abs(delta))):
        answers = (evaluate(term, {"dx": dx, "dy": dy}) >= value for term, value in tests)
        first.setdefault(
            (np.sign(dx), np.sign(dy), abs(dx) >= abs(dy), *answers), max(abs(dx), abs(dy))
        )
    assert {speed for speed in first_speeds(tests, 20) if speed <= 20} == set(first.values())
