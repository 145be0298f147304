"""Determinism and leaks over long runs, running out of memory, and Ctrl-C during long calls."""

import asyncio
import contextlib
import gc
import hashlib
import os
import pickle
import signal
import subprocess
import sys

import numpy as np
import pytest
from alarms import alarm

import pixcol
from pixcol import Body, Level, Mask, Rules, Solid, World


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_scripted_game_gives_the_same_hash_on_any_number_of_threads(threads):
    rng, digest = np.random.RandomState(1), hashlib.sha256()  # NumPy never changes this stream.
    level = Level(rng.rand(40, 40).repeat(8, 0).repeat(8, 1) < 0.1, outside="solid")
    field, places = level.field(Mask.disc(5)), rng.randint(0, 320, (2000, 2))
    for _ in range(60):
        level.erase(Mask.disc(20), rng.randint(0, 320, 2))
        deltas = rng.randint(-9, 10, places.shape)
        places = field.move_many(places, deltas, rule=Rules(step_up=2), threads=threads).position
        steps = field.sweep_many(places, places[::-1], threads=threads).steps
        digest.update(places.astype("<i4").tobytes() + steps.astype("<i8").tobytes())
    assert digest.hexdigest()[:16] == "6ce306b5df065de1"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_million_calls_leak_nothing():
    mask, point, rule = Mask.disc(5), (1000, 1001), lambda field, at, *_: at
    level = Level.from_tiles([[0, -1]], [mask], one_way=mask, sensors={"s": mask})
    field, world = level.field(mask), World(level)
    world.add(Solid(mask, (30, 5)))
    body, rows = Body(world.field(mask), (30, 0)), [(0, 0), point]
    calls = [
        lambda: (mask.overlaps(mask, point), mask.overlap_mask(mask), mask.overlap_point(mask)),
        lambda: (mask.rotate(30), mask.union(mask), mask.centroid(), Mask([[1]], origin="center")),
        lambda: (
            field.sweep(point, (0, 0)).position,
            field.contact((0, 0)),
            field.touching((0, 0)),
        ),
        lambda: (
            field.move((0, -9), (1, 9), rule=rule, drop=True),
            field.move((0, 0), (1, 1)).touched,
        ),
        lambda: (
            field.move_many(rows, (1, 0)),
            field.sweep_many(rows, point),
            field.blocked_many(rows),
        ),
        lambda: (
            field.nearest_free((0, 0)),
            field.surface_normal((0, -5)),
            Rules()(field, point, (1, 0), point),
        ),
        lambda: (level.erase(mask), level.draw(mask), level.set_tile((0, 0), 0), level.field(mask)),
        lambda: (level.erase(mask, layer="s"), level.draw(mask, layer="s"), level._layers()),
        lambda: (world.step(), body.move((0, 0.5)), Body(field, point), World(level).field(mask)),
        lambda: (
            pixcol.colliding_pairs([mask, mask], rows),
            pixcol.collide(mask, point, mask, point),
        ),
        lambda: (
            pixcol.first_hits(mask, rows, point, mask, rows, level=level),
            pixcol.line((0, 0), (3, 1)),
        ),
        lambda: (pixcol.minkowski_sum(mask, mask), pixcol.sweep(level, mask, point, (0, 0))),
        lambda: pickle.loads(pickle.dumps((mask, field.move(point, (1, 0))))),
        lambda: (field.path((-9, 0), (9, 0)), field.path(point, (0, 0)), field.to_mask()),
        lambda: pickle.loads(pickle.dumps(field.flow(rows[:1], within=3))).direction_many(rows),
        lambda: field.flow([point, (1 << 20, 0)]),
        lambda: field.sweep(point, (np.nan, 0)),
        lambda: field.move(point, (1, 0), rule=lambda *_: (0, 0), drop=True),
        lambda: field.move(point, (1, 0), rule=point),
        lambda: field.move_many([point, None], (1, 0)),
        lambda: field.move_many(rows, (1, 0), rule=lambda *_: None),
        lambda: pixcol.colliding_pairs([mask, point], rows),
        lambda: pixcol.first_hits([mask, Mask.box(0, 0)], rows, point),
        lambda: level.field(Mask.box(0, 0)),
        lambda: Body(field, point, rule=point),
        lambda: mask.scale(point, pivot=None),
    ]

    def run(rounds):
        for _ in range(rounds):
            for call in calls:
                with contextlib.suppress(ValueError, TypeError):
                    call()
        gc.collect()
        with open("/proc/self/statm") as file:  # noqa: PTH123
            pages = int(file.read().split()[1])
        counts = [sys.getrefcount(value) for value in (mask, point, rule, level, field, body, rows)]
        return counts, sys.getallocatedblocks(), pages

    before, after = run(1000), run(23_000)
    assert after[0] == before[0]
    assert after[1] - before[1] < 500
    assert after[2] - before[2] < 150


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_running_out_of_memory_raises_and_leaves_the_level_unchanged(tmp_path):
    script = """if True:
        import copy, resource, pixcol
        level = pixcol.Level(pixcol.Mask.box(30_000, 30_000))
        field, brush, snapshot = level.field([[1]]), level.to_mask(), copy.copy(level)
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 50_000_000, -1))
        for call in (lambda: level.erase(brush), lambda: brush.scale(2)):
            try:
                call()
            except MemoryError:
                print("refused")
        resource.setrlimit(resource.RLIMIT_AS, (-1, -1))
        print(field.blocked((9, 9)), level.to_mask() == brush, level.erase([[1]]))
    """
    out = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert out.splitlines() == ["refused", "refused", "True True (0, 0, 1, 1)"]


def noise(side):
    return Mask(np.random.default_rng(0).integers(0, 2, (side, side), np.uint8))


def sweep_along_stripes(stripes, tiles):
    """A slow sweep: the collider's stripes run between the level's, so each step tests them all."""
    level = Level.from_tiles(np.zeros((1, tiles), np.int8), [stripes])
    return pixcol.sweep(level, stripes, (0, 1), (level.width, 1))


def speckled_field(pixels):
    """A slow field to search: a quarter of its positions are blocked, at random."""
    tile = pixels.crop((0, 0, 500, 500)).intersection(pixels.shift((-1, 0)))
    return Level.from_tiles(np.zeros((40, 40), np.int8), [tile]).field([[1]])


def long_push(by_solid):
    """Pushes a long row of crates a long way. If that is interrupted, nothing must have moved."""
    world = pixcol.World(Level([[0]]))
    field, solid = world.field([[1]]), pixcol.Solid([[1]], (-1, 0), velocity=(65536, 0))
    row = [pixcol.Body(field, (x, 0), pushable=True) for x in range(2000)]
    world.add(solid)
    try:
        world.step() if by_solid else row[0].move((65536, 0))
    except KeyboardInterrupt:
        assert [member.position[0] for member in (solid, *row)] == list(range(-1, 2000))
        raise


def search_inside_a_solid():
    """A slow search: no position is free, and each test reads all of the collider's rows."""
    world = pixcol.World(Level([[0]]))
    world.add(pixcol.Solid(Mask.box(2200, 23_000), (-1100, -1100)))
    collider = Mask.box(1, 1, origin=(-64, 0)).union(Mask.box(1, 1), (0, 20_000))
    return world.field(collider).nearest_free((0, 0), within=1024)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs a timer signal")
@pytest.mark.parametrize(
    "call",
    [
        lambda big: pixcol.minkowski_difference(big, big),
        lambda big: Level(big).field(big),
        lambda big: big.scale(16),
        lambda big: big.overlap_area_many(big, np.zeros((300_000, 2))),
        lambda big: Level([[1]]).field([[1]]).move_many(np.ones((100_000, 2)), (65536, 65536)),
        lambda big: sweep_along_stripes(np.indices((3000, 3000))[0] % 2, 1000),
        lambda big: sweep_along_stripes(np.indices((128, 128))[0] % 2, 1_000_000),
        lambda big: pixcol.colliding_pairs(Mask([[0]]), np.zeros((100_000, 2))),
        lambda big: speckled_field(big).path((-1, -1), (20_000, 20_000)),
        lambda big: speckled_field(big).flow((-1, -1), region=(-1, -1, 8000, 8000)),
        lambda big: long_push(by_solid=True),
        lambda big: long_push(by_solid=False),
        lambda big: search_inside_a_solid(),
    ],
)
@pytest.mark.slow
def test_ctrl_c_interrupts_a_long_call(call):
    """Without an interrupt, each of these calls would stay in C for seconds or minutes."""
    big, ticks = noise(3000), []

    def interrupt(*_):
        ticks.append(None)
        # A call that never checks for signals runs this handler only once, when it returns.
        if len(ticks) == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), alarm(interrupt, after=0.05, every=0.02):
        call(big)


@contextlib.contextmanager
def sigint_after_a_moment(handler):
    """Sends SIGINT from another process, because an edit holds the GIL and blocks other threads."""
    previous = signal.signal(signal.SIGINT, handler)
    try:
        with subprocess.Popen(["sh", "-c", f"sleep 0.1; kill -INT {os.getpid()}"]):
            yield
    finally:
        signal.signal(signal.SIGINT, previous)


@pytest.mark.skipif(os.name != "posix", reason="needs kill")
@pytest.mark.parametrize(("tile", "collider"), [(None, 1500), (30, 300), (100, 400)])
def test_ctrl_c_cancels_a_long_edit_and_leaves_the_level_unchanged(tile, collider):
    level = Level(np.zeros((3000, 3000), bool))
    if tile:
        level = Level.from_tiles(np.full((3000 // tile,) * 2, -1), [Mask.box(tile, tile)])
    field, brush = level.field(noise(collider)), noise(3000)
    with pytest.raises(KeyboardInterrupt), sigint_after_a_moment(signal.default_int_handler):
        level.draw(brush)
    assert level.to_mask().count() == 0
    assert not field.blocked((0, 0))


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs kill")
def test_an_edit_restarts_if_the_ctrl_c_handler_does_not_raise():
    level, received = Level(np.zeros((3000, 3000), bool)), []
    field, brush = level.field(noise(800)), noise(3000)
    with sigint_after_a_moment(lambda *_: received.append(level.to_mask().count())):
        level.draw(brush)
    assert received == [0]
    assert level.to_mask() == brush
    assert field.blocked((0, 0))


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs kill")
def test_ctrl_c_during_an_edit_reaches_asyncio_once():
    level, received = Level(np.zeros((3000, 3000), bool)), []
    field, brush = level.field(noise(800)), noise(3000)

    async def edit():
        with sigint_after_a_moment(signal.default_int_handler):
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, received.append, "Ctrl-C")
            level.draw(brush)
        await asyncio.sleep(0.05)

    asyncio.run(edit())
    assert (received, field.blocked((0, 0))) == (["Ctrl-C"], True)
