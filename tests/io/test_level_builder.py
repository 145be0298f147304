"""The builder that the readers of level files share."""

from pixcol import Mask
from pixcol._formats.level_builder import LevelBuilder


def test_a_cropped_level_drops_what_is_outside_it():
    builder = LevelBuilder((10, 10, 4, 4), crop=True)
    builder.add(Mask.box(2, 2), (0, 0), (13, 9), (14, 10))
    assert builder.finish().to_mask().bounds() == (13, 10, 1, 1)
