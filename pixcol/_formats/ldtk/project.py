"""Selects the levels and layers of an LDtk project, and places the levels in their world."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np

from pixcol._base.checks import error_prefix
from pixcol._base.errors import Option, refusal
from pixcol._base.files import (
    decode,
    listed,
    parse_json,
    read_bytes,
    reading,
    whole_number,
    whole_pair,
)
from pixcol._base.rects import box_of
from pixcol._base.types import Point
from pixcol._formats.ldtk.entities import Entity
from pixcol._formats.ldtk.layers import LayerReader, Node, list_values, values_of
from pixcol._formats.level_builder import LevelBuilder
from pixcol._formats.options import Options, choose
from pixcol._formats.reading import resolve_reference
from pixcol._formats.source import Source, details, object_lines
from pixcol._formats.where import matches
from pixcol._formats.worlds import choose_levels, join_levels
from pixcol._model.file_contents import MapObject
from pixcol._model.level import Level


@dataclass
class _Level:
    """One of a project's levels. `path` is its name, after that of its world if that has one."""

    folder: Path
    path: tuple[str, ...]
    node: Node
    position: Point

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def size(self) -> Point:
        return whole_pair(self.node, ("pxWid", "pxHei"), 0)

    @cached_property
    def layers(self) -> list[Node]:
        """The level's layers, read from a separate file if the project keeps them in one."""
        if self.node.get("layerInstances") is not None:
            return list(self.node["layerInstances"])
        path = resolve_reference(self.folder, self.node["externalRelPath"])
        with reading(self.node["externalRelPath"]):
            return list(parse_json(decode(read_bytes(path)))["layerInstances"])

    def choose_layers(self, wanted: list[str] | None) -> list[Node]:
        return choose("layer", wanted, self.layers, lambda layer: [layer["__identifier"]])


class Project(Source):
    choosers = ("where",)  # Its values are checked against those that the project defines.

    def __init__(self, path: Path, node: Node) -> None:
        self._path, self._definitions = path, node["defs"]
        self._entity_defs = {entity["uid"]: entity for entity in node["defs"].get("entities", [])}
        self._levels = _levels_of(node, (), path.parent)
        for world in node.get("worlds") or []:
            self._levels += _levels_of(world, (world["identifier"],), path.parent)

    def describe(self) -> list[str]:
        lines = ["an LDtk project"]
        for level in self._levels:
            size = "{}x{}".format(*level.size)
            lines.append(f"level {level.name!r}: {size} pixels, at {level.position} in the world")
            lines += details(partial(self._describe_entities, level))
        for layer in self._definitions["layers"]:
            is_int_grid = layer["type"] == "IntGrid"
            values = f", values {list_values(values_of(layer))}" if is_int_grid else ""
            lines.append(f"layer {layer['identifier']!r}: {layer['type']}{values}")
        return lines

    def _describe_entities(self, level: _Level) -> list[str]:
        entities = (entity for layer in level.layers for entity in self._entities(layer))
        return object_lines((e.name, e.type, e.position, e.properties) for e in entities)

    def read(self, options: Options) -> Level:
        names = "level", "layer", "values", "where", "threshold", "key"
        options.allow("an LDtk project", *names, solid=("pixels", "cells"))
        levels, in_world = self._choose_levels(options.level)
        if options.values and options.layer and not self.tile_layers(options.layer):
            cause = " does not apply to entities; choose them by type or field with "
            raise refusal(Option("values"), cause, Option("where"))
        reader = LayerReader(self._path.parent, self._definitions, options)

        def read_level(level: _Level) -> tuple[Level, Point]:
            builder = LevelBuilder((0, 0, *level.size), crop=True)
            with error_prefix(f"level {level.name!r}") if in_world else nullcontext():
                for layer in level.choose_layers(options.layer):
                    with error_prefix(f"layer {layer['__identifier']!r}"):
                        if layer["__type"] != "Entities":
                            reader.add(builder, layer)
                        for entity in self._entities(layer):
                            if matches(options.where, entity.selectors):
                                builder.add(entity.mask(), entity.position)
                return builder.finish(), level.position

        if not in_world:
            return read_level(levels[0])[0]
        return join_levels(map(read_level, levels), options.walls)

    def tile_layers(self, names: list[str]) -> list[str]:
        layers = self._definitions["layers"]
        of_entities = {layer["identifier"] for layer in layers if layer["type"] == "Entities"}
        return [name for name in names if name not in of_entities]

    def objects(self, options: Options) -> Iterator[MapObject]:
        options.allow("an LDtk project", "level", "layer", "where", solid=("pixels", "cells"))
        levels, in_world = self._choose_levels(options.level)
        tile_sets = {one["uid"]: one for one in self._definitions.get("tilesets", [])}
        for level in levels:
            for layer in level.choose_layers(options.layer) if options.layer else level.layers:
                for entity in self._entities(layer, level.position if in_world else (0, 0)):
                    if matches(options.where, entity.selectors):
                        mask = entity.mask()
                        yield MapObject(
                            name=entity.name,
                            type=entity.type,
                            layer=layer["__identifier"],
                            level=level.path[-1],
                            id=entity.id,
                            position=entity.position,
                            rect=box_of(mask, entity.position),
                            tile=entity.tile(tile_sets),
                            mask=mask,
                            points=(),
                            properties=entity.properties,
                        )

    def _entities(self, layer: Node, corner: Point = (0, 0)) -> Iterator[Entity]:
        for node in layer.get("entityInstances") or []:
            yield Entity(node, layer, self._entity_defs, corner)

    def _choose_levels(self, wanted: str | list[str] | None) -> tuple[list[_Level], bool]:
        levels, in_world = choose_levels(wanted, self._levels, lambda level: level.path)
        if len(worlds := [*dict.fromkeys("".join(level.path[:-1]) for level in levels)]) > 1:
            cause = f"the levels are in the separate worlds {worlds}; choose one, as in "
            raise refusal(cause, Option("level", f"{worlds[0]}/*"))
        if isinstance(wanted, str):  # A list of names says that those levels are to be merged.
            _check_depths(levels)
        return levels, in_world


def _check_depths(levels: list[_Level]) -> None:
    """Refuse to merge a level with one that lies behind it, like two floors of a building."""
    depths = [whole_number(one.node.get("worldDepth", 0), "a depth") for one in levels]
    if len(set(depths)) < 2:
        return
    starts = np.array([level.position for level in levels], np.int64)
    ends = starts + [level.size for level in levels]
    for index, depth in enumerate(depths):
        overlaps = ((starts < ends[index]) & (starts[index] < ends)).all(axis=1)
        for other in np.flatnonzero(overlaps).tolist():
            if depths[other] != depth:
                same = [one.name for one, d in zip(levels, depths, strict=True) if d == depth]
                names = f"{levels[index].name!r} and {levels[other].name!r}"
                cause = f"the levels {names} overlap at different depths; list those to join with "
                advice = f"; at depth {depth} it has {listed([*map(repr, same)])}"
                raise refusal(cause, Option("level"), advice)


def _levels_of(world: Node, path: tuple[str, ...], folder: Path) -> list[_Level]:
    """A world's levels. A linear layout stores no positions, so its levels are laid end to end."""
    layout, levels = world.get("worldLayout"), []
    x = y = 0
    for node in world.get("levels", []):
        level = _Level(folder, (*path, node["identifier"]), node, (x, y))
        if layout == "LinearVertical":
            y += level.size[1]
        elif layout == "LinearHorizontal" or "worldX" not in node:
            x += level.size[0]
        else:
            level.position = whole_pair(node, ("worldX", "worldY"))
        levels.append(level)
    return levels
