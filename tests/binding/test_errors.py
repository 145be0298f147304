"""Values at a limit are accepted. Values past it, or of a wrong type, raise a clear error."""

import numpy as np
import pytest

import pixcol
from pixcol import Body, Level, Mask, Rules, Solid, World

LIMIT = 1 << 29
dot = Mask.box(1, 1)
field = Level(dot).field(dot)


def ones_without_memory(*shape):
    return np.broadcast_to(np.uint8(1), shape)


VALUE_ERRORS = [
    (r"position.*2\^29", lambda: field.blocked((LIMIT + 1, 0))),
    (r"start.*2\^29", lambda: field.sweep((0, -LIMIT - 1), (0, 0))),
    (r"end.*2\^29", lambda: field.sweep((0, 0), (10**5000, 0))),
    (r"offset.*2\^29", lambda: dot.overlaps(dot, (2**64, 0))),
    (r"origin.*2\^29", lambda: Mask(dot, origin=(LIMIT + 1, 0))),
    (r"origin.*2\^29", lambda: pixcol.minkowski_sum(*[Mask(dot, origin=(LIMIT, 0))] * 2)),
    (r"after the move.*2\^29", lambda: field.move((LIMIT, 0), (1, 0))),
    (r"row 1.*2\^29", lambda: field.move_many([(5, 5), (LIMIT, 0)], (1, 0))),
    (r"row 0.*2\^29", lambda: field.blocked_many(np.array([[2**63, 0]], "u8"))),
    (r"width.*1048576", lambda: Mask.box(2**20 + 1, 1)),
    (r"2\^32 pixels", lambda: Mask.box(2**16, 2**16 + 1)),
    ("0 to 65536, not 65537", lambda: Mask.disc(2**16 + 1)),
    (r"2\^20", lambda: Mask(ones_without_memory(1, 2**20 + 1))),
    (r"2\^32 pixels", lambda: Mask(ones_without_memory(2**17, 2**17))),
    (r"2\^32 pixels", lambda: pixcol.minkowski_sum(Mask.box(2**17, 1), Mask.box(1, 2**17))),
    (r"2\^26", lambda: pixcol.line((0, 0), (2**25, 2**25))),
    (r"delta.*65536", lambda: field.move((5, 5), (65537, 0))),
    (r"deltas row 0.*65536", lambda: field.move_many((5, 5), np.array([[0, -65537]]))),
    (r"step_up.*0 to 1024", lambda: Rules(step_up=1025)),
    (r"step_down.*0 to 1024", lambda: Rules(step_down=-1)),
    (r"delta.*Body", lambda: field.move((5, 5), (0.5, 0))),
    (r"deltas row 1.*Body", lambda: field.move_many((5, 5), np.array([[1, 0], [0.5, 0]]))),
    (r"position.*finite", lambda: field.blocked((np.nan, 0))),
    (r"delta.*finite", lambda: field.move((5, 5), (0, np.inf))),
    (r"direction.*unit step", lambda: field.can_step((5, 5), (1, 1))),
    (r"collider.*solid pixel", lambda: Level(dot).field(np.zeros((2, 2)))),
    (r"collider.*solid pixel", lambda: pixcol.sweep(dot, Mask.box(0, 0), (0, 0), (1, 1))),
    (r"outside", lambda: Level(dot, outside="wall")),
    (r"outside.*'up'", lambda: Level(dot, outside={"up": "solid"})),
    (r"sensors.*at most 32", lambda: Level(dot, sensors=dict.fromkeys(map(str, range(33)), dot))),
    (r"layer.*'lava'", lambda: Level(dot).to_mask(layer="lava")),
    (r"within.*0 to 1024", lambda: field.nearest_free((0, 0), within=1025)),
    (r"radius.*1 to 64", lambda: field.surface_normal((0, 0), radius=0)),
    (r"corner_correction.*0 to 1024", lambda: Rules(corner_correction=-1)),
    (r"velocity.*65536", lambda: Body(field, (5, 5)).move((65536.5, 0))),
    (r"velocity.*finite", lambda: Body(field, (5, 5)).move((0, np.nan))),
    (r"restitution", lambda: Body(field, (5, 5)).bounce((0, 1), restitution=2)),
    (r"another level", lambda: World(Level(dot)).add(Body(field, (0, 0)))),
    (r"another world", lambda: World(Level(dot)).add(World(Level(dot)).add(Solid(dot, (0, 0))))),
    (r"not in this world", lambda: World(Level(dot)).remove(Solid(dot, (0, 0)))),
    (r"threshold.*0 to 255", lambda: Mask([[1]], threshold=256)),
    (r"threads", lambda: field.blocked_many([], threads=0)),
    (r"shape \(N, 2\)", lambda: field.blocked_many(np.zeros((4, 3)))),
    (r"equally long", lambda: field.sweep_many(np.zeros((2, 2)), np.zeros((3, 2)))),
    (r"pixels.*shape", lambda: Mask([1, 0])),
    (r"pixels.*equal length", lambda: Mask([[1, 0], [1]])),
    (r"float alpha.*0 to 1", lambda: Mask(np.full((1, 1, 4), 255.0))),
    (r"row 1 has 2.*row 2 has 1", lambda: Mask.from_text("##\n#")),
    (r"row 2, column 2 is 'x'", lambda: Mask.from_text("##\n#x")),
]

TYPE_ERRORS = [
    (r"position.*pair", lambda: field.blocked(5)),
    (r"position.*pair", lambda: field.blocked((1, 2, 3))),
    (r"position.*pair", lambda: field.blocked("12")),
    (r"position.*pair", lambda: field.blocked((1j, 0))),
    (r"positions row 1", lambda: field.blocked_many([(0, 0), None])),
    (r"other: pixels", lambda: dot.overlaps(None)),
    (r"solid: .*from_file", lambda: Level("level.png")),
    (r"pixels.*complex", lambda: Mask(np.zeros((1, 1), complex))),
    (r"width.*integer", lambda: Mask.box(1.5, 1)),
    (r"rule must be", lambda: field.move((5, 5), (1, 0), rule=None)),
    (r"rule must be Rules\(", lambda: field.move((5, 5), (1, 0), rule=Rules)),
    (r"at most 2 positional", lambda: field.move((5, 5), (1, 0), Rules())),
    (r"missing.*'end'", lambda: field.sweep((0, 0))),
    (r"two values", lambda: field.sweep((0, 0), start=(0, 0))),
    (r"unexpected.*'stop'", lambda: field.sweep((0, 0), stop=(0, 0))),
    (r"field must be", lambda: Rules()(None, (0, 0), (1, 0), (1, 0))),
    (r"cannot create", lambda: pixcol.Field()),
    (r"cannot create", lambda: pixcol.Sweep()),
    (r"field must be", lambda: Body(dot, (0, 0))),
    (r"rule must be", lambda: Body(field, (0, 0), rule=3)),
    (r"sensors must be a dict", lambda: Level(dot, sensors=[dot])),
    (r"one_way: ", lambda: Level(dot, one_way="platforms")),
    (r"to_mask", lambda: pixcol.minkowski_difference(field.level, dot)),
    (r"path", lambda: Mask.from_file(3)),
]


@pytest.mark.parametrize(("pattern", "call"), VALUE_ERRORS)
def test_value_errors(pattern, call):
    with pytest.raises(ValueError, match=pattern):
        call()


@pytest.mark.parametrize(("pattern", "call"), TYPE_ERRORS)
def test_type_errors(pattern, call):
    with pytest.raises(TypeError, match=pattern):
        call()


def test_the_limits_themselves_are_allowed():
    assert Mask.box(2**20, 1).count() == 2**20
    assert field.move((5, 5), (65536, -65536)).position == (65541, -65531)
    assert Rules(step_up=1024).step_down == 1024


@pytest.mark.parametrize("outside", ["empty", "solid"])
@pytest.mark.parametrize("level_origin", [-LIMIT, LIMIT])
@pytest.mark.parametrize("collider_origin", [-LIMIT, LIMIT])
def test_extreme_origins_do_not_overflow(outside, level_origin, collider_origin):
    level = Level(Mask.box(3, 3, origin=(level_origin, 0)), outside=outside)
    far = level.field(Mask.box(2, 2, origin=(collider_origin, 0)))
    assert far.blocked((0, 0)) == (level_origin == collider_origin or outside == "solid")
    hit = far.sweep((-LIMIT, 0), (LIMIT, 0)).hit
    assert hit == (level_origin == collider_origin or outside == "solid")
