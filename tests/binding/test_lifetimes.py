"""Object lifetimes, the field cache, and edits to a level while a call is reading it."""

import gc
import threading
import weakref

import numpy as np
import pytest

from pixcol import Level, Mask


def test_a_level_copies_its_input():
    pixels = np.ones((2, 2), bool)
    field = Level(pixels).field([[1]])
    pixels[:] = False
    assert field.blocked((0, 0))


@pytest.mark.usefixtures("quick_collector")
def test_a_field_keeps_its_level_alive_and_nothing_else_does():
    field = Level([[1]]).field([[1]])
    level = weakref.ref(field.level)
    gc.collect()
    assert level() is field.level
    del field
    assert level() is None


def test_fields_follow_edits_when_there_are_more_than_the_cache_holds():
    level = Level(np.zeros((9, 9)))
    kept = [level.field(Mask.box(width, 1)) for width in range(1, 80)]
    for height in range(2, 80):
        level.field(Mask.box(1, height))
    level.draw([[1]], (4, 4))
    assert all(field.blocked((4, 4)) for field in kept)
    assert all(level.field(Mask.box(1, height)).blocked((4, 4)) for height in range(2, 80))
    assert level.field(Mask.box(1, 1)) is kept[0]


def test_a_rule_may_edit_the_level_during_its_move():
    field = Level(np.zeros((9, 9))).field([[1]])

    def trail(field, position, direction, delta):
        field.level.draw([[1]], (position[0], 5))
        return position[0] + direction[0], position[1]

    assert field.move((0, 0), (4, 0), rule=trail).position == (4, 0)
    assert field.level.to_mask().count() == 5


@pytest.mark.parametrize("tiled", [False, True])
def test_a_batch_sees_one_snapshot_while_another_thread_edits(tiled):
    wall = Mask.box(64, 64)
    level = Level.from_tiles(np.zeros((8, 8)), [Mask.box(8, 8)]) if tiled else Level(wall)
    field, done = level.field(Mask.disc(5)), threading.Event()
    positions = np.random.default_rng(0).integers(0, 60, (30_000, 2))

    def edit():
        while not done.is_set():
            for paint in (level.erase, level.draw):
                paint(wall)
                done.wait(1e-5)

    editor = threading.Thread(target=edit)
    editor.start()
    counts = []
    try:
        while len(counts) < 60 or (len(set(counts)) < 2 and len(counts) < 5000):
            counts.append(field.blocked_many(positions, threads=2).sum())
    finally:
        done.set()
        editor.join()
    assert set(counts) == {0, len(positions)}
