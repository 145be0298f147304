"""Reads LDtk's entities and their fields."""

from __future__ import annotations

from collections.abc import Mapping
from math import ceil, copysign
from typing import Any

from pixcol._base.files import number, whole_number, whole_pair
from pixcol._base.types import Point
from pixcol._formats.ldtk.layers import Node, geometry, point_of
from pixcol._formats.reading import check_pixels
from pixcol._formats.where import Properties
from pixcol._model.mask import Mask


class Entity:
    """An entity on a layer. `corner` is where the top left of its level lies."""

    def __init__(
        self, node: Node, layer: Node, definitions: Mapping[int, Node], corner: Point = (0, 0)
    ) -> None:
        _, _, self._cell_side, offset = geometry(layer)
        self._layer_corner = left, top = corner[0] + offset[0], corner[1] + offset[1]
        # Old versions of LDtk keep the size and the pivot only in the entity's definition.
        self._node, self._definition = node, definitions.get(node.get("defUid", -1), {})
        self.id: str | None = node.get("iid")
        self.type = str(node["__identifier"])
        x, y = point_of(node, "px")
        self.position: Point = left + x, top + y
        self.properties: Properties = {
            str(field["__identifier"]): self._typed(field["__type"], field["__value"])
            for field in node.get("fieldInstances", [])
        }
        # A project's setting decides whether the names of fields start with a capital.
        names = (value for name, value in self.properties.items() if name.lower() == "name")
        self.name: str = next((name for name in names if isinstance(name, str)), "")

    @property
    def selectors(self) -> Properties:
        """What `where` is compared with."""
        return self.properties | {"name": self.name, "type": self.type}

    def mask(self) -> Mask:
        """The entity's rectangle, with its pivot as the origin."""
        node = self._definition | self._node
        width, height = whole_pair(node, ("width", "height"), 0)
        pivot = node.get("__pivot") or (node["pivotX"], node["pivotY"])
        check_pixels(width, height, "an entity")
        # LDtk rounds the edge's place on its layer, with halves away from zero.
        x, y = (
            place - _rounded(place - side * number(share, "a pivot"))
            for place, side, share in zip(point_of(node, "px"), (width, height), pivot, strict=True)
        )
        return Mask.box(width, height, origin=(x, y))

    def tile(self, tile_sets: Mapping[int, Node]) -> int | None:
        """The id of the tile that shows the entity, or of the top-left one if several do."""
        shown = self._node.get("__tile")
        if not shown or shown["tilesetUid"] not in tile_sets:
            return None
        tile_set = tile_sets[shown["tilesetUid"]]
        side, spacing, padding, width = (
            whole_number(tile_set.get(name, 0), name, 0)
            for name in ("tileGridSize", "spacing", "padding", "pxWid")
        )
        # Old versions of LDtk have the rectangle as a list.
        corner = shown["srcRect"][:2] if "srcRect" in shown else (shown["x"], shown["y"])
        column, row = ((whole_number(at, "a tile") - padding) // (side + spacing) for at in corner)
        columns = tile_set.get("__cWid") or ceil((width - 2 * padding) / (side + spacing))
        return row * whole_number(columns, "__cWid") + column

    def _typed(self, kind: str, value: Any) -> Any:
        if value is None:
            return None
        if kind.startswith("Array<"):
            return [self._typed(kind[len("Array<") : -1], item) for item in value]
        if kind == "Point":
            (left, top), side = self._layer_corner, self._cell_side
            column, row = whole_pair(value, ("cx", "cy"))
            return left + column * side + side // 2, top + row * side + side // 2
        if kind == "EntityRef":
            return value["entityIid"]
        return float(value) if kind == "Float" else value


def _rounded(value: float) -> int:
    return int(value + copysign(0.5, value))
