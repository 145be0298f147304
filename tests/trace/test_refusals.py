"""What the tracer cannot follow must be refused, with the line and the reason."""

import math

import numpy as np
import pytest

from pixcol import Level, Rules, compile_rule
from pixcol.testing import prove, verify

GRID, OTHER = np.zeros((9, 9)), Level([[1]]).field([[1]])
CENTRE, GRIP = np.array([5, 5], np.int32), np.array([2, 3], np.uint8)
walk = Rules()


def endless(field, position):
    x, y = position
    while field.can_step((x, y), (0, 1)):
        y += 1


def swallows(position):
    try:
        return GRID[position[1], 0]
    except BaseException:
        return 0


@pytest.mark.parametrize(
    ("ask", "reason", "line"),
    [
        (lambda f, p, d: GRID[p[1], p[0]], "exact value of a coordinate", "GRID[p[1], p[0]]"),
        (lambda f, p, d: math.sqrt(p[0]), "exact value of a coordinate", "math.sqrt"),
        (lambda f, p, d: p in {(3, 4)}, "exact value of a coordinate", "p in {"),
        (lambda f, p, d: f"{p[0]}" == "7", "exact value of a coordinate", "{p[0]}"),
        (lambda f, p, d: swallows(p), "exact value of a coordinate", "GRID[position[1], 0]"),
        (lambda f, p, d: range(d[0]), "exact value of the delta", "range(d[0])"),
        (lambda f, p, d: f.level.tile_at(p), "field.level", "tile_at"),
        (lambda f, p, d: f.collider.width, "field.collider", "f.collider"),
        (lambda f, p, d: f.contact(p), "Field.contact", "f.contact"),
        (lambda f, p, d: len(f.touching(p)), "whole set of sensors", "len("),
        (lambda f, p, d: OTHER.blocked(p), "a field other than", "OTHER"),
        (lambda f, p, d: walk(OTHER, p, (1, 0), d), "a field other than", "OTHER"),
        (lambda f, p, d: f == OTHER, "which field it is given", "f == OTHER"),
        (lambda f, p, d: {OTHER: 2}.get(f), "which field it is given", ".get(f)"),
        (lambda f, p, d: f.blocked((p[0], p[1] - 3)) and 1 / 0, "ZeroDivisionError", "1 / 0"),
        (lambda f, p, d: (p[0] - CENTRE[0]) ** 2 < 50, "may not fit a NumPy int32", "CENTRE"),
        (lambda f, p, d: (CENTRE[0] - p[0]) ** 2 < 50, "may not fit a NumPy int32", "CENTRE"),
        (lambda f, p, d: GRIP[0] - abs(d[0]) > 3, "exact value of the delta", "GRIP"),
        (lambda f, p, d: endless(f, p), "may never stop", "while field.can_step"),
    ],
)
def test_a_refusal_shows_the_line_and_the_reason(ask, reason, line):
    def rule(field, position, direction, delta):
        ask(field, position, delta)
        return position

    with pytest.raises(ValueError, match="rule cannot be compiled") as caught:
        compile_rule(rule)
    headline, where, source = str(caught.value).splitlines()[:3]
    assert (reason in headline, __file__ in where, line in source) == (True, True, True), headline


def test_code_that_treats_stand_ins_unlike_ints_is_refused():
    def rule(field, position, direction, delta):
        is_slow = ~(np.array([position[0], delta[0]])[1] > 2)  # On a stand-in this is ~True.
        return Rules(step_up=0 if is_slow else 2)(field, position, direction, delta)

    with pytest.raises(ValueError, match="acts differently when it is called again"):
        compile_rule(rule)


def test_no_check_is_remembered_from_one_call_to_the_next():
    settings, wall = {"hop": 1}, Level(np.ones((3, 1))).field([[1]])

    def rule(field, position, direction, delta):
        to = position[0] + settings["hop"] * direction[0], position[1]
        return position if field.blocked(to) else to

    assert prove(rule) and verify(wall, rule=rule)
    settings["hop"] = 2
    assert not prove(rule) and not verify(wall, rule=rule)
    assert compile_rule(rule)(OTHER, (5, 0), (1, 0), (1, 0)) == (7, 0)


@pytest.mark.slow
def test_too_many_paths():
    def counts(field, position, direction, delta):
        x, y = position
        return position if sum(field.blocked((x + n, y)) for n in range(1, 17)) else (x + 1, y)

    with pytest.raises(ValueError, match="too many paths: the limit is 50,000"):
        compile_rule(counts)


def test_a_rule_that_names_a_field_for_its_size_is_traced():
    def rule(field, position, direction, delta):
        return Rules(step_up=OTHER.collider.height)(field, position, direction, delta)

    field = Level([[0, 0], [0, 1], [1, 1]]).field([[1]])
    assert field.move((0, 1), (1, 0), rule=compile_rule(rule)).position == (1, 0)
