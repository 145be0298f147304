"""A rule whose result may not follow from its arguments gets no verdict, and others still do."""

import cProfile
import dataclasses
import enum
import functools
import gc
import itertools
import logging
import operator
import os
import random
import sys
import time
from collections import defaultdict, namedtuple
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from pathlib import Path
from types import ModuleType, SimpleNamespace
from unittest import mock
from uuid import UUID

import faulty
import numpy as np
import pytest

from pixcol import Field, Level, Rules, Solid, compile_rule
from pixcol._trace.compiled import compile_for
from pixcol._trace.purity import Watch
from pixcol._trace.refusal import ImpureError
from pixcol._trace.rule_tree import Scope
from pixcol.testing import compare, prove, verify

walk, slide = Rules(), Rules(step_up=0, step_down=0)
WALL = Level([[0, 0, 1, 0, 0]] * 2, outside="solid").field([[1]])
DASH, HERO = 37, SimpleNamespace(sliding=WALL, dash=37)
settings = ModuleType("settings")
settings.rng = np.random.default_rng(0)

Pair = namedtuple("Pair", "x y")


class Impure:
    """Each method is a rule whose result does not follow from its arguments."""

    assists, flipped, last = 3, False, None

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

    def forgets_its_run_up_in_the_air(self, field, position, direction, delta):
        self.last = (self.last or 0) + 1 if direction[0] else None
        return walk(field, position, direction, delta)

    def remembers_its_speed(self, field, position, direction, delta):
        last, self.last = self.last, delta
        return position if last and last[0] > 5 else walk(field, position, direction, delta)


@pytest.mark.parametrize("name", [name for name, value in vars(Impure).items() if callable(value)])
@pytest.mark.parametrize("use", [compile_rule, prove, lambda rule: verify(WALL, rule=rule)])
def test_a_rule_that_keeps_state_is_refused(name, use):
    with pytest.raises(ValueError, match=r"changes `(assists|flipped|last)`, so it is not pure"):
        use(getattr(Impure(), name))


def hops_if(test, *, reads_level=False):
    """`test(field, dx)` is asked only at a wall."""

    def rule(field, position, direction, delta):
        after = slide(field, position, direction, delta)
        if (not reads_level or field.level) and after == position and test(field, delta[0]):
            return faulty.hops_thin_walls(field, position, direction, delta)
        return after

    return rule


class Slots:
    __slots__ = ("calls",)

    def __call__(self, field, dx):
        self.calls = getattr(self, "calls", 0) + 1
        return self.calls > 10**9


def drawing_from(source, draw):
    return lambda field, dx: draw(source) < -1


def add_one(counts):
    counts[0] += 1
    return counts[0]


def push(crate):
    crate.position = crate.position[0] + 1, 0
    return 0


def reads_a_clock(field, dx):
    return time.time() < 0


def cached_dice():
    return functools.cache(lambda: np.random.default_rng(0))


USES = {
    "compile": lambda test: compile_for(hops_if(test), Scope()),
    "prove": lambda test: prove(hops_if(test)),
    "verify": lambda test: verify(WALL, rule=hops_if(test)),
    "untraced": lambda test: verify(WALL, rule=hops_if(test, reads_level=True), max_speed=1),
    "compare": lambda test: compare(WALL, walk, hops_if(test, reads_level=True), max_speed=1),
}


@pytest.mark.parametrize(
    ("words", "test"),
    [
        ("a clock", reads_a_clock),
        ("a clock", drawing_from(functools.partial(time.time), lambda clock: clock())),
        ("a clock", drawing_from(iter(time.time, None), next)),
        ("a clock", lambda f, dx: datetime.now().year < 2000),
        ("random numbers", lambda f, dx: os.urandom(9) == bytes(9)),
        ("random numbers", lambda f, dx: random.random() < 1e-9),
        ("random numbers", lambda f, dx: random.Random().random() < 1e-9),
        ("random numbers", drawing_from(random.Random(1), lambda dice: dice.uniform(0, 1))),
        ("from `numpy.random`", lambda f, dx: np.random.rand() < 1e-9),  # noqa: NPY002
        ("from `source`", drawing_from([np.random.default_rng(0)], lambda rngs: rngs[0].random())),
        ("from `settings.rng`", lambda f, dx: settings.rng.random() < 1e-9),
        ("random numbers", lambda f, dx: np.random.default_rng().random() < 1e-9),
        ("random numbers", drawing_from(cached_dice(), lambda dice: dice().random())),
        ("changes `source`", drawing_from(Solid([[1]], (0, 0)), push)),
        ("changes `calls`", Slots()),
        ("changes `source`", drawing_from(itertools.count(), next)),
        ("changes `source`", drawing_from((n for n in range(10**9)), next)),
        ("changes `source`", drawing_from(np.zeros(2), add_one)),
        ("changes `source`", drawing_from(defaultdict(int), add_one)),
    ],
)
def test_hidden_state_and_the_outside_world_are_refused(words, test):
    for use in USES.values():
        with pytest.raises(ValueError, match=f"{words}.*, so it is not pure"):
            use(test)


def test_a_rule_that_reads_the_keyboard_is_refused(monkeypatch):
    pygame = pytest.importorskip("pygame")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    was_open = pygame.display.get_init()
    pygame.display.init()
    try:
        for use in USES.values():
            with pytest.raises(ValueError, match=r"(?s)it reads the keyboard.*get_pressed"):
                use(lambda field, dx: pygame.key.get_pressed()[pygame.K_x])
    finally:
        if not was_open:
            pygame.display.quit()


def test_a_compiled_library_that_is_not_known_is_refused():
    from PIL import Image

    with pytest.raises(ValueError, match=r"it calls PIL\._imaging\.get_stats"):
        prove(hops_if(lambda field, dx: not Image.core.get_stats()))


@pytest.mark.parametrize("max_speed", [None, 1])
def test_a_rule_that_digs_is_not_verified(max_speed):
    rule = hops_if(lambda field, dx: field.level.erase([[1]], (2, 0)))
    field = Level([[0, 0, 1, 0]], outside="solid").field([[1]])
    with pytest.raises(ValueError, match="changes `Field`, so it is not pure"):
        verify(field, rule=rule, max_speed=max_speed)


def test_the_workers_of_an_executor_are_watched_too():
    rule = hops_if(reads_a_clock, reads_level=True)
    with ThreadPoolExecutor(1) as pool, pytest.raises(ValueError, match="reads a clock"):
        verify(WALL, rule=rule, max_speed=1, executor=pool)


@pytest.mark.parametrize(
    "test",
    [
        lambda field, dx: dx is DASH,
        lambda field, dx: DASH is dx,
        lambda field, dx: abs(dx) is HERO.dash,
        lambda field, dx: dx is [DASH][0],
        lambda field, dx: dx is (DASH if dx else None),
        lambda field, dx: [1 for speed in [DASH] if dx is speed],
        lambda field, dx: operator.is_(dx, DASH),
        lambda field, dx: id(dx) == id(DASH),
        lambda field, dx: type(dx) is int and dx == DASH,
        lambda field, dx: int in map(type, [dx]) and dx == DASH,
        lambda field, dx: type(field) is Field,
        lambda field, dx: type(field).__name__ == "Field",
        lambda field, dx: field is HERO.sliding,
    ],
)
def test_code_that_can_tell_a_stand_in_is_not_traced(test):
    assert hops_if(test)(WALL, (1, 0), (1, 0), (DASH, 0)) == (3, 0)
    for use in compile_rule, prove:
        with pytest.raises(ValueError, match=r"(?s)on what may be a number.*lambda field, dx"):
            use(hops_if(test))
    assert not verify(WALL, rule=hops_if(test), region=(1, 0, 1, 1))


def test_verify_calls_a_rule_that_tells_fields_apart_with_the_real_one():
    rule = hops_if(lambda field, dx: field is HERO.sliding)
    assert verify(Level([[0, 0, 1, 0, 0]] * 2, outside="solid").field([[1]]), rule=rule)
    report = verify(WALL, rule=rule, mirrored=False, splittable=False, fail_fast=True)
    assert [failure.property for failure in report.failures] == ["never_through"]


class Mode(enum.IntFlag):
    WALK, DASH, SWIM = 1, 2, 4


@dataclasses.dataclass
class Player:
    mode: Mode = Mode.WALK
    carrier: object = None
    rng: object = dataclasses.field(default_factory=np.random.default_rng)
    grip: dict = dataclasses.field(default_factory=lambda: defaultdict(float))

    @functools.cached_property
    def height(self):
        return WALL.collider.height

    def update(self):
        return time.time(), self.rng.random()

    def hops(self, field, dx):
        logging.getLogger("player").warning("at a wall")
        print("at a wall")
        assert isinstance(dx, int) and isinstance(field, Field) and self.carrier is None
        mode = Mode.DASH
        if self.mode is mode or self.mode is Mode.SWIM or self.mode & (Mode.DASH | Mode.SWIM):
            return self.update()
        return self.grip["ice"] or self.height > 1 or type(self) is not Player or (dx > 0) is None


@pytest.mark.parametrize("use", USES)
def test_ordinary_python_is_pure(use):
    assert USES[use](Player().hops)


@pytest.mark.parametrize("use", ["prove", "untraced"])
def test_values_from_modules_that_also_have_clocks_and_dice_are_pure(use):
    frame, kinds = timedelta(seconds=1), defaultdict(list, {UUID(int=1): [1]})

    def is_icy(field, dx):
        is_seeded = random.Random(3).random() < 1
        return kinds["ice"] or Path("a.png").stem == "ice" or frame.total_seconds() > is_seeded

    assert USES[use](is_icy)


def test_the_rest_of_a_game_is_not_its_rules_state():
    class Game:
        def __init__(self):
            self.is_icy, self.beats = False, [0]

        def hops(self, field, dx):
            return self.is_icy

    watch = Watch((game := Game()).hops)
    game.beats.append(1)  # as a thread for the music might
    watch.check()
    game.is_icy = True
    with pytest.raises(ImpureError, match="changes `is_icy`"):
        watch.check()


def test_what_lies_behind_a_widget_is_not_the_rules_state():
    slider = pytest.importorskip("ipywidgets").IntSlider(0)

    def is_raised(field, dx):
        vars(slider.layout)["messages"] = object()  # as the kernel's threads do meanwhile
        return slider.value > 0

    assert prove(hops_if(is_raised), max_speed=1)


def test_a_librarys_own_variables_are_not_the_rules_state():
    def imports(field, dx):
        sys.modules[f"lazy_{len(sys.modules)}"] = settings  # as a first import does
        return Pair(dx, 0)._replace(x=0).x

    with mock.patch.dict(sys.modules):
        assert prove(hops_if(imports), max_speed=1)


def test_a_property_or_a_progress_function_need_not_be_pure():
    def timed(*_):
        return time.time() > 0

    rule = hops_if(lambda field, dx: False, reads_level=True)
    assert verify(WALL, rule=rule, max_speed=1, properties={"timed": timed}, progress=timed)


def test_a_profiler_neither_hides_a_clock_nor_is_lost():
    with cProfile.Profile():
        before = sys.getprofile()
        with pytest.raises(ValueError, match="reads a clock"):
            prove(hops_if(reads_a_clock))
        assert sys.getprofile() is before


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
