"""Several threads use the same masks, levels, bodies, worlds and controllers at once.

These tests run on every Python, but matter most on a free-threaded one, and under ThreadSanitizer.
Each runs for PIXCOL_STRESS seconds.
"""

import gc
import inspect
import itertools
import os
import pickle
import re
import subprocess
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from pixcol import Area, Body, Field, Level, Mask, Rules, Solid, World, colliding_pairs
from pixcol.reach import Controller

BINDING = Path(__file__).parents[2] / "csrc/python"
SECONDS = float(os.environ.get("PIXCOL_STRESS", "0.1"))
FREE_THREADED = sysconfig.get_config_var("Py_GIL_DISABLED") and sys.version_info >= (3, 14)


def together(*tasks):
    """Call each task repeatedly, on a thread of its own, with the number of calls so far."""
    ready, failed = threading.Barrier(len(tasks)), threading.Event()

    def repeat(task):
        ready.wait()
        end = time.monotonic() + SECONDS
        try:
            for turn in itertools.count():
                task(turn)
                if time.monotonic() > end or failed.is_set():
                    return
        except BaseException:
            failed.set()
            raise

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(len(tasks)) as pool:
            list(pool.map(repeat, tasks))
    finally:
        sys.setswitchinterval(interval)


def collect(_):
    gc.collect(0)
    time.sleep(0.005)


@pytest.mark.skipif(not FREE_THREADED, reason="this Python always has a GIL")
def test_importing_pixcol_leaves_the_gil_off():
    code = "import sys, pixcol, pixcol.reach; assert not sys._is_gil_enabled()"
    subprocess.run([sys.executable, "-W", "error", "-c", code], check=True)


def test_a_c_function_can_be_inspected_and_pickled():
    assert str(inspect.signature(Mask.box(1, 1).overlaps)) == "(other, offset=(0, 0))"
    assert pickle.loads(pickle.dumps(colliding_pairs)) is colliding_pairs


def test_the_types_have_only_slots_that_take_the_lock_or_need_none():
    """The entry points take it. A slot that is filled in by hand must do so itself."""
    source = "".join(path.read_text("utf-8") for path in BINDING.rglob("*.[ch]"))
    filled = re.findall(r"\.(?:am|bf|mp|nb|sq|tp)_(\w+) = (?:\(\w+\))?(\w+)", source)
    bodies = dict(re.findall(r"^\w[^\n(]*\b(\w+)\([^{;]*\)\n{(.*?)^}", source, re.M | re.S))
    unlocked = {name for _, name in filled if "BEGIN_LOCK" not in bodies.get(name, "BEGIN_LOCK")}
    assert {"call_rule", "world_clear"} <= {name for _, name in filled} & bodies.keys()
    # These read only what never changes, or what no other thread can reach meanwhile.
    safe = r"\w+_(bool|compare|contains|finalize|new|repr|traverse)|value_hash"
    assert [name for name in unlocked if not re.fullmatch(safe, name)] == []


@pytest.mark.parametrize("tiled", [False, True])
def test_each_query_sees_an_edit_whole_or_not_at_all(tiled):
    wall = Mask.box(8, 64, origin=(-28, 0))
    empty = np.full((8, 8), -1)
    level = Level.from_tiles(empty, [Mask.box(8, 8)]) if tiled else Level(np.zeros((64, 64)))
    field = level.field(Mask.box(2, 2))
    starts = [(0, y) for y in range(60)]

    def edit(turn):
        (level.erase if turn % 2 else level.draw)(wall)

    def single_calls(turn):
        assert field.sweep((0, turn % 60), (60, turn % 60)).position[0] in (26, 60)
        assert field.move((0, turn % 60), (60, 0)).position[0] in (26, 60)
        assert level.to_mask().count() in (0, wall.count())

    def batches(_):
        ends = field.move_many(starts, (60, 0), threads=2).position[:, 0]
        assert set(ends) in ({26}, {60})

    def searches(_):
        assert field.to_mask(region=(0, 0, 60, 60)).count() in (0, 9 * 60)
        path = field.path((0, 0), (60, 0), region=(0, 0, 62, 62))
        assert path is None or list(map(tuple, path)) == [(0, 0), (60, 0)]

    def copies(_):
        assert pickle.loads(pickle.dumps(level)).to_mask().count() in (0, wall.count())

    together(edit, single_calls, batches, searches, copies, collect)


def test_no_edit_is_lost():
    level = Level(np.zeros((64, 64)), one_way=np.zeros((64, 64)))
    field, dot = level.field([[1]]), Mask.box(1, 1)
    drawn = np.zeros((64, 64), bool)

    def painter(first):
        def paint(turn):
            # The painters' pixels alternate, so that they share machine words.
            x, y = first + 4 * (turn % 16), turn // 16 % 64
            (level.erase if drawn[y, x] else level.draw)(dot, (x, y))
            drawn[y, x] ^= True
            assert field.blocked((x, y)) == drawn[y, x]

        return paint

    together(*map(painter, range(4)), lambda _: field.blocked_many([(0, 0)] * 500))
    assert field.to_mask(region=(0, 0, 64, 64)) == Mask(drawn)


# A very wide collider's field is built whole, without the GIL, and edits evict such fields.
@pytest.mark.parametrize(("side", "width"), [(16, 1), (768, 1), (768, 600)])
def test_fields_are_found_freed_and_evicted_at_once(side, width):
    level = Level(Mask.box(side, side).difference(Mask.box(side, side - 1)))
    colliders = [Mask.box(width, height) for height in range(1, 41)]

    def same_field(_):
        field = level.field(colliders[0])
        assert field is level.field(colliders[0])
        assert field.sweep((0, -50), (0, side)).position == (0, side - 2)

    def many_fields(turn):
        height = turn % 40 + 1
        cycle = [level.field(colliders[height - 1])]
        cycle.append(cycle)  # Only the garbage collector can free this one.
        assert cycle[0].sweep((0, -50), (0, side)).position == (0, side - 1 - height)

    def edit(turn):
        (level.erase if turn % 2 else level.draw)([[1]], (side - 1, 3))

    together(same_field, same_field, same_field, many_fields, many_fields, edit, collect)


def test_no_move_of_a_shared_body_is_lost():
    body = Body(Level(np.zeros((4, 4))).field([[1]]), (0, 0))
    moves = []

    def move(_):
        body.move((0.5, 0.5))
        moves.append(None)

    def read(_):
        x, y = body.position
        assert x == y

    together(move, move, move, read)
    assert abs(body.position[0] - len(moves) / 2) <= 0.5


def test_a_world_is_stepped_changed_and_queried_at_once():
    room = Mask.box(200, 60).difference(Mask.box(196, 56), (2, 2))
    world, box = World(Level(room)), Mask.box(6, 6)
    crates = [Body(world.field(box), (x, 52), pushable=True) for x in (40, 70, 100, 130)]
    lift = world.add(Solid(Mask.box(20, 2), (20, 20)))
    probe = world.field([[1]])

    def step(turn):
        lift.velocity = (1 if turn // 100 % 2 == 0 else -1, 0)
        lift.mask = Mask.box(20 + turn % 2, 2)
        lift.data = [turn]
        assert world.step() == []

    def pusher(crate):
        def push(turn):
            move = crate.move((3 if turn // 30 % 2 else -3, 1))
            assert move.position[1] == 52
            assert move.on_ground

        return push

    def come_and_go(turn):
        area = world.add(Area(box, (turn % 190, 50), name=str(turn)))
        shelf = world.add(Solid(Mask.box(6, 2), (turn % 190, 5)))
        body = Body(world.field(Mask.box(2, turn % 3 + 1)), (turn % 190 + 2, 30))
        assert shelf in world.members_at((turn % 190, 5))
        for member in (area, shelf, body):
            world.remove(member)

    def query(_):
        # Four crates that do not overlap fill 24 pixels of a row.
        assert probe.blocked_many([(x, 55) for x in range(2, 198)]).sum() == 24
        assert probe.sweep((2, 55), (199, 55)).member in [*crates, None]
        assert len(lift.data or [0]) == 1
        assert set(crates) <= set(world.bodies)

    together(step, *map(pusher, crates[::3]), come_and_go, come_and_go, query, query, collect)
    assert (world.bodies, world.solids, world.areas) == (tuple(crates), (lift,), ())


def test_a_world_may_change_while_a_python_rule_waits():
    def rule(field, position, direction, delta):
        time.sleep(0)  # Let another thread in.
        return Rules()(field, position, direction, delta)

    room = Mask.box(60, 30).difference(Mask.box(56, 26), (2, 2))
    world = World(Level(room))
    terrain = world.level.field(Mask.box(4, 4))
    body = Body(world.field(Mask.box(4, 4)), (10, 24), rule=rule)
    crate = Body(world.field(Mask.box(4, 4)), (20, 24), rule=rule, pushable=True)

    def move(turn):
        try:
            body.move((5 if turn // 8 % 2 == 0 else -5, 1))
        except ValueError as error:
            # Another thread can block a position after the rule has chosen it. That is reported.
            if "the rule's answer must be a free position" not in str(error):
                raise
        assert not terrain.blocked(body.position)

    def change(turn):
        shelf = world.add(Solid(Mask.box(2 + turn % 9, 2), (2 + turn % 40, 25)))
        world.remove(crate)
        world.add(crate)
        world.remove(shelf)

    def reshape(turn):
        body.field = world.field(Mask.box(4, 4).difference([[turn % 2]], (1, 1)))

    together(move, move, change, reshape, lambda _: world.step(), collect)


def test_a_python_rule_can_wait_for_another_threads_call():
    field = Level(np.zeros((9, 9))).field([[1]])
    with ThreadPoolExecutor(1) as pool:

        def rule(_, position, direction, delta):
            assert pool.submit(field.can_step, position, direction).result(timeout=60)
            return position[0] + direction[0], position[1]

        assert field.move((0, 0), (3, 0), rule=rule).position == (3, 0)


def test_masks_are_made_hashed_and_compared_at_once():
    pixels = np.random.default_rng(0).random((40, 40)) < 0.5
    latest = [Mask(pixels)]

    def use(_):
        other, latest[0] = latest[0], Mask(pixels)
        assert len({other, latest[0]}) == 1
        assert other.overlap_area(latest[0]) == other.count() == pixels.sum()

    together(use, use, use)


def test_arguments_may_be_lists_that_another_thread_changes():
    field, mask = Level(Mask.box(2000, 1)).field([[1]]), Mask.box(3, 3)
    point, points = [1000, 0], [(1000, 0)] * 20

    def change(turn):
        point[0] = float(1000 + turn % 9)
        points[turn % 20] = (1000 + turn % 9, 0)

    def use(_):
        assert field.blocked(point)
        assert field.blocked_many(points).all()
        assert len(colliding_pairs([mask], [(1004, 0)], [Mask.box(20, 1)] * 20, points)) <= 20

    together(change, change, use, use)


class Player(NamedTuple):
    field: Field
    position: tuple[int, int]
    vy: int = 0


def walk_and_jump(player, input):
    on_ground = not player.field.can_step(player.position, (0, 1))
    vy = -4 if input[1] and on_ground else min(player.vy + 1, 3)
    move = player.field.move(player.position, (input[0], vy))
    return player._replace(position=move.position, vy=0 if move.blocked_y else vy)


def test_controllers_and_explorations_may_be_shared():
    ground = Mask.box(40, 20).difference(Mask.box(8, 16), (16, 0)).shift((0, 20))
    level = Level(ground, sensors={"exit": Mask.box(2, 20).shift((38, 0))})
    start = Player(level.field(Mask.box(2, 2)), (4, 18))
    inputs = list(itertools.product((0, 2, -2), (False, True)))
    expected = Controller(walk_and_jump, inputs).explore(start)
    frames = len(expected.route("exit").inputs)
    shared = Controller(walk_and_jump, inputs)

    def explorer(make_controller):
        def explore(_):
            found = make_controller().explore(start)
            assert (found.states, found.positions) == (expected.states, expected.positions)

        return explore

    def route(_):
        assert len(expected.route("exit").inputs) == frames

    own = explorer(lambda: Controller(walk_and_jump, inputs))
    together(explorer(lambda: shared), explorer(lambda: shared), own, own, route, route)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a stack size that cannot be granted")
def test_a_batch_runs_where_no_thread_can_start():
    """Pyodide is such a place."""
    field = Level(Mask.box(4, 4)).field([[1]])
    size = threading.stack_size(sys.maxsize >> 8)
    try:
        with pytest.raises(RuntimeError, match="can't start new thread"):
            threading.Thread().start()
        assert field.blocked_many([(0, 0), (9, 9)] * 5000, threads=4).sum() == 5000
    finally:
        threading.stack_size(size)
