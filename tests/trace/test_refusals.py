"""What the tracer cannot follow must be refused, with the line and the reason."""

import gc
import math
import random
import time
from datetime import datetime
from types import SimpleNamespace

import faulty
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


class Impure:
    """Each method is a rule whose result does not follow from its arguments."""

    assists, flipped, last, dice = 3, False, None, random.Random(1)

    def runs_out_of_assists(self, field, position, direction, delta):
        after = walk(field, position, direction, delta)
        if after == position and direction[0] and self.assists:
            self.assists -= 1
            return Rules(step_up=3)(field, position, direction, delta)
        return after

    def takes_every_other_step(self, field, position, direction, delta):
        self.flipped = not self.flipped
        return position if self.flipped else walk(field, position, direction, delta)

    def stops_when_stuck(self, field, position, direction, delta):
        last, self.last = self.last, position
        return position if last == position else walk(field, position, direction, delta)

    def remembers_its_speed(self, field, position, direction, delta):
        last, self.last = self.last, delta
        return position if last and last[0] > 5 else walk(field, position, direction, delta)

    def seldom_slips(self, field, position, direction, delta):
        return position if random.random() < 1e-9 else walk(field, position, direction, delta)

    def seldom_slips_by_its_own_dice(self, field, position, direction, delta):
        return (
            position if self.dice.uniform(0, 1e9) < 1 else walk(field, position, direction, delta)
        )

    def freezes_at_times(self, field, position, direction, delta):
        return position if time.time() < 0 else walk(field, position, direction, delta)

    def freezes_on_some_days(self, field, position, direction, delta):
        return position if datetime.now().year < 2000 else walk(field, position, direction, delta)

    def seldom_slips_with_numpy(self, field, position, direction, delta):
        slips = np.random.rand() < 1e-9  # noqa: NPY002
        return position if slips else walk(field, position, direction, delta)


@pytest.mark.parametrize("name", [name for name, value in vars(Impure).items() if callable(value)])
@pytest.mark.parametrize("use", [compile_rule, lambda rule: prove(rule).assert_ok()])
def test_a_rule_that_is_not_pure_is_refused(name, use):
    with pytest.raises((ValueError, AssertionError), match="not pure"):
        use(getattr(Impure(), name))


@pytest.mark.parametrize(
    "is_slow",
    [
        lambda x, dx: ~(np.array([x, dx])[1] > 2),  # On a stand-in this is ~True, which is true.
        lambda x, dx: type(x) is int,
    ],
)
def test_code_that_treats_stand_ins_unlike_ints_is_refused(is_slow):
    def rule(field, position, direction, delta):
        height = 0 if is_slow(position[0], delta[0]) else 2
        return Rules(step_up=height)(field, position, direction, delta)

    with pytest.raises(ValueError, match="acts differently when it is called again"):
        compile_rule(rule)


@pytest.mark.parametrize(("axis", "dash"), [(0, 8), (1, -13)])
def test_a_fault_that_only_a_real_int_shows_is_not_proved_away(axis, dash):
    def rule(field, position, direction, delta):
        is_dash = (
            delta[axis] is dash if dash > 0 else type(delta[axis]) is int and delta[axis] == dash
        )
        return (faulty.hops_thin_walls if is_dash else walk)(field, position, direction, delta)

    with pytest.raises(ValueError, match="acts differently when it is called again"):
        prove(rule)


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


def test_a_clock_that_the_garbage_collector_reads_is_not_blamed_on_the_rule():
    def rule(field, position, direction, delta):
        return Rules(step_up=0)(field, position, direction, delta)

    thresholds = gc.get_threshold()
    gc.callbacks.append(lambda phase, info: time.perf_counter())
    gc.set_threshold(20, 10**6, 10**6)
    try:
        compiled = compile_rule(rule)
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.pop()
    assert Level([[0, 0, 1]]).field([[1]]).move((0, 0), (5, 0), rule=compiled).position == (1, 0)


def test_a_rule_that_reads_the_keyboard_is_not_proved(monkeypatch):
    pygame = pytest.importorskip("pygame")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def rule(field, position, direction, delta):
        chosen = faulty.hops_thin_walls if pygame.key.get_pressed()[pygame.K_x] else walk
        return chosen(field, position, direction, delta)

    was_open = pygame.display.get_init()
    pygame.display.init()
    try:
        with pytest.raises(ValueError, match="it reads the keyboard"):
            prove(rule)
    finally:
        if not was_open:
            pygame.display.quit()


def test_a_rule_that_tells_fields_apart_with_is_is_not_traced():
    hero = SimpleNamespace(sliding=Level([[0, 0, 1] + [0] * 20] * 8).field([[1]]))

    def is_sliding(field):
        return field is hero.sliding

    def rule(field, position, direction, delta):
        chosen = faulty.hops_thin_walls if is_sliding(field) else Rules(step_up=0, step_down=0)
        return chosen(field, position, direction, delta)

    for use in compile_rule, prove:
        with pytest.raises(ValueError, match="which field it is given"):
            use(rule)
    report = verify(hero.sliding, rule=rule, mirrored=False, splittable=False, fail_fast=True)
    assert [failure.property for failure in report.failures] == ["never_through"]


def test_a_rule_that_names_a_field_for_its_size_is_traced():
    def rule(field, position, direction, delta):
        return Rules(step_up=OTHER.collider.height)(field, position, direction, delta)

    field = Level([[0, 0], [0, 1], [1, 1]]).field([[1]])
    assert field.move((0, 1), (1, 0), rule=compile_rule(rule)).position == (1, 0)
