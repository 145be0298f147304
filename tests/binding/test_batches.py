"""The batch calls: their inputs, result columns, errors and threads."""

import dataclasses
import os
import subprocess
import sys

import draws
import numpy as np
import pytest

from pixcol import Body, Level, Mask, World, first_hits


@pytest.fixture(scope="module")
def field():
    return Level(draws.terrain(np.random.default_rng(0), 200, 200)).field(Mask.disc(4))


@pytest.mark.parametrize("threads", [None, 2, 7, 1000])
def test_results_do_not_depend_on_threads(field, threads):
    starts, ends = np.random.default_rng(1).integers(0, 200, (2, 20_001, 2))
    deltas, disc = ends // 20 - 5, Mask.disc(90)
    for call in [
        lambda **options: field.sweep_many(starts, ends, **options),
        lambda **options: field.move_many(starts, deltas, **options),
        lambda **options: field.blocked_many(starts, **options).tolist(),
        lambda **options: disc.overlap_area_many(field.collider, starts, **options).tolist(),
    ]:
        assert call(threads=threads) == call(threads=1)


@pytest.mark.parametrize("count", [0, 1, 3])
def test_columns_have_the_documented_shapes_and_dtypes(field, count):
    sweeps = field.sweep_many(np.zeros((count, 2)), (5, 5))
    moves = field.move_many((5, 5), np.zeros((count, 2), int))
    assert len(sweeps) == len(moves) == count
    for column in (sweeps.position, sweeps.normal, sweeps.blocked_at, moves.position):
        assert (column.shape, column.dtype) == ((count, 2), np.int32)
    assert (sweeps.steps.shape, sweeps.steps.dtype) == ((count,), np.int64)
    assert (moves.on_ground.shape, moves.on_ground.dtype) == ((count,), bool)
    with pytest.raises(ValueError, match="neither true nor false"):
        bool(sweeps)


def test_the_binding_fills_exactly_the_attributes_of_each_result(field):
    rows = (0, 0), [(5, 5), (9, 0)]
    hits = first_hits(field.collider, *rows, level=field.level)
    world = World(field.level)
    in_a_world = world.move_many([Body(world.field(field.collider), (0, 0))], (1, 0))
    for result in (field.sweep_many(*rows), in_a_world, hits):
        assert set(vars(result)) == {attribute.name for attribute in dataclasses.fields(result)}
    assert set(vars(in_a_world)) - set(vars(field.move_many(*rows))) == {
        "hits",
        "ground",
        "entered",
        "exited",
    }


def test_each_sensor_has_its_own_column():
    sensors = {str(x): Mask.box(1, 1, origin=(-x, 0)) for x in range(32)}
    field = Level(np.zeros((1, 32)), sensors=sensors).field([[1]])
    touched = field.move_many([(x, 0) for x in range(32)], (0, 0)).touched
    assert list(touched) == list(sensors)
    assert np.array_equal(list(touched.values()), np.eye(32, dtype=bool))


def test_points_may_have_any_dtype_or_layout(field):
    points = np.random.default_rng(2).integers(0, 120, (50, 2))
    expected = field.sweep_many(points, (100, 100))
    forms = [points.astype(kind) for kind in ("u1", ">i2", "u8", "f4", object)]
    forms += [points + 0.75, np.asfortranarray(points), points.tolist(), list(points)]
    for form in forms:
        assert field.sweep_many(form, [(100, 100)]) == expected


@pytest.mark.parametrize("bad", [np.nan, np.inf, 2.0**40])
def test_an_error_names_the_first_bad_row(field, bad):
    ends = np.zeros((9, 2))
    ends[[4, 7], 1] = bad
    for form in (ends, ends.tolist()):
        with pytest.raises(ValueError, match="ends row 4"):
            field.sweep_many((0, 0), form)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_can_use_threads():
    """Each fork comes straight after a batch, whose threads must have ended by then. Under
    AddressSanitizer, one that is still ending can leave the child's memory allocator locked."""
    script = """if True:
        import os, signal, numpy, pixcol
        field = pixcol.Level([[1]]).field([[1]])
        points = numpy.zeros((50_000, 2))
        work = lambda: field.blocked_many(points, threads=4).sum()
        for _ in range(50):
            work()
            if not os.fork():
                signal.alarm(20)
                os._exit(0 if work() == 50_000 else 1)
            status = os.waitstatus_to_exitcode(os.wait()[1])
            assert status == 0, f"the child ended with {status}"
    """
    subprocess.run([sys.executable, "-W", "ignore", "-c", script], check=True)
