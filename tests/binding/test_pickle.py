"""Pickling and copying of the types that are implemented in C."""

import copy
import pickle

import draws
import pytest
from hypothesis import given

from pixcol import Body, Level, Mask, Rules
from pixcol._storage import reduce, restore


def round_trip(value):
    return pickle.loads(pickle.dumps(value))


@given(draws.masks())
def test_masks_survive_pickling(mask):
    assert round_trip(mask) == mask


def test_a_mask_is_stored_as_a_stream_of_bits():
    _, (kind, version, state) = reduce(Mask.from_text("#..\n.##\n..#", origin=(1, 2)))
    assert (kind, version) == ("Mask", 1)
    assert state == {"width": 3, "height": 3, "origin": (1, 2), "bits": bytes([0b00110001, 1])}


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_rules_and_results_survive_every_protocol(protocol):
    field = Level(Mask.box(9, 1), sensors={"air": Mask.box(9, 9, origin=(0, 9))}).field(
        Mask.disc(3)
    )
    starts = [(0, -9), (0, 0), (-5, 0)]
    values = [Rules(step_up=3, step_down=2, ceiling_slide=4), Mask.box(0, 4)]
    values += [Body(field, (0, -5)).bounce((1, 4))]
    values += [query(start, (4, 9)) for query in (field.sweep, field.move) for start in starts]
    values += [field.sweep_many(starts, (4, 9)), field.move_many(starts, (4, 9))]
    assert pickle.loads(pickle.dumps(values, protocol)) == values


@pytest.mark.parametrize("duplicate", [round_trip, copy.deepcopy])
def test_a_copy_of_an_edited_tile_level_is_complete_and_independent(duplicate):
    tiles = {2: Mask.box(4, 4), 900: Mask.disc(4)}
    level = Level.from_tiles(
        [[2, -1], [900, 2]],
        tiles,
        origin=(3, 1),
        outside={"left": "solid"},
        one_way=[[900, -1], [-1, -1]],
        sensors={"a": Mask.disc(5)},
    )
    level.erase(Mask.disc(3), (0, 2))
    other, field = duplicate((level, level.field(Mask.box(1, 1))))
    assert field.level is other
    assert (other.to_mask(), other.outside) == (level.to_mask(), level.outside)
    for layer in ("one_way", "a"):
        assert other.to_mask(layer=layer) == level.to_mask(layer=layer)
    assert other.tile_at((0, 4)) == 900
    other.set_tile((1, 0), 2)
    assert field.blocked((4, 0))
    assert (4, 0) not in level.to_mask()


def test_newer_and_damaged_pickles_are_refused():
    _, (kind, version, state) = reduce(Mask.box(9, 9))
    with pytest.raises(ValueError, match="newer pixcol"):
        restore(kind, version + 1, state)
    for head in ((kind, 0), (kind, "1"), ([], 1)):
        with pytest.raises(ValueError, match="damaged"):
            restore(*head, state)
    with pytest.raises(ValueError, match="damaged"):
        restore(kind, version, state | {"width": 90})
