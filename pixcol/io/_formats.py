"""Works out the format of a level file. The module for a format is imported when it is needed."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pixcol._base.errors import Message, Option
from pixcol._base.files import decode, read_bytes
from pixcol.io._options import Source
from pixcol.io._reading import leading_bytes


def open_source(path: Path, cart: bool = False) -> Source:
    """Parse a file in the format that its content shows, or else that its name suggests.

    A PICO-8 cart in PNG form is also a valid picture. `cart` says that PICO-8 options were given.
    """
    from pixcol._image.pillow import read_picture
    from pixcol.io._aseprite import is_aseprite
    from pixcol.io._grids.grid import Grid
    from pixcol.io._ldtk.project import Project
    from pixcol.io._pico8 import Cart, is_cart_sized
    from pixcol.io._picture import AsepritePicture, PictureFile
    from pixcol.io._tiled.files import parse_document
    from pixcol.io._tiled.map import Map
    from pixcol.io._tiled.world import MapWorld

    data, name = read_bytes(path), path.name.lower()
    if is_aseprite(data):
        return AsepritePicture(data)
    if name.endswith(".p8.png") or (cart and is_cart_sized(data)):
        return Cart.from_png(data)
    start = leading_bytes(data)
    if start.lower().startswith(b"pico-8 cartridge") or name.endswith(".p8"):
        return Cart.from_p8(data)
    if start.startswith((b"<", b"{")):
        document = parse_document(data)
        if "defs" in document:
            return Project(path, document)
        if "layers" in document and "tilesets" in document:
            return Map(path, document)
        if document.keys() & {"maps", "patterns"} or document.get("type") == "world":
            return MapWorld(path, document)
        raise ValueError(_why_not_a_level(document))
    if name.endswith((".csv", ".tsv", ".txt")) or re.fullmatch(rb"[-\d\s,;\"\x1a]+", start):
        return Grid(decode(data))
    if name.endswith((".tmx", ".tmj", ".world", ".ldtk", ".json", ".xml")):
        raise ValueError("not the XML or JSON that its name suggests")
    return PictureFile(read_picture(data))


def _why_not_a_level(document: Mapping[str, Any]) -> str:
    """The message for XML or JSON that is not a level, with advice if its kind is recognised."""
    if "layerInstances" in document:
        return Message(
            "this is one of an LDtk project's levels; load the .ldtk file, with ", Option("level")
        )
    if "frames" in document:
        return "this describes a sprite sheet, not a level; use pixcol.load_frames"
    if "tilewidth" in document or "object" in document:
        return "this is a Tiled tile set or template; load a map that uses it"
    return "neither a Tiled map nor an LDtk project"
