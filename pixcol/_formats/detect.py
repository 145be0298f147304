"""Works out the format of a level file."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from pixcol._base.errors import Option, refusal
from pixcol._base.files import decode, parse_any_json, read_bytes
from pixcol._formats.aseprite import is_aseprite
from pixcol._formats.reading import PICTURE_SUFFIXES, text_of
from pixcol._formats.source import Source

_TABLES = ".csv", ".tsv"
_DOCUMENTS = ".tmx", ".tmj", ".world", ".ldtk", ".json", ".xml"
# A map that is drawn in text may start with a bracket too.
_XML = re.compile(r"\s*<([?!]|[a-z]+[\s>])")
_JSON = re.compile(r"""\s*(\{\s*["']|\[[\s[]*([-\d]+[\d.\s]*[],]|["'{]|true|false|null))""")
# Any text could pass for a drawn map, so these are refused by name.
_PROGRAMS = ".py", ".lua", ".js", ".ts", ".c", ".h", ".cpp", ".cs", ".gd", ".java"
_OTHERS = ".yaml", ".yml", ".toml", ".ini", ".tscn", ".tres", ".unity", ".html"
_FORMATS = "pictures, Aseprite, PICO-8, Tiled, LDtk, and grids in text, CSV or JSON"


def open_source(path: Path, cart: bool = False) -> Source:
    """Parse a file in the format that its content shows, or else that its name suggests.

    A PICO-8 cart in PNG form is also a valid picture. `cart` says that PICO-8 options were given.
    """
    from pixcol._formats.grids.grid import Grids
    from pixcol._formats.pico8 import Cart, is_cart_sized
    from pixcol._formats.picture import AsepritePicture, PictureFile
    from pixcol._formats.tiled.files import parse_xml
    from pixcol._image.pillow import is_picture, read_picture

    data, suffix = read_bytes(path), path.suffix.lower()
    if is_aseprite(data):
        return AsepritePicture(data)
    if path.name.lower().endswith(".p8.png") or (cart and is_cart_sized(data)):
        return Cart.from_png(data)
    if suffix == ".p8" or data.startswith(b"pico-8 cartridge"):
        return Cart.from_p8(data)
    is_text = suffix in (".txt", *_TABLES, *_DOCUMENTS)
    text = decode(data) if is_text else text_of(path, data)
    if text is not None:
        if text.lstrip().lower().startswith("pico-8 cartridge"):
            return Cart.from_p8(data)
        if _XML.match(text):
            return _open_document(path, parse_xml(data, text), is_json=False)
        if _JSON.match(text) or suffix in _DOCUMENTS:
            if suffix in (".tmx", ".xml") and not _JSON.match(text):
                raise ValueError("not the XML that its name suggests")
            return _open_document(path, parse_any_json(text), is_json=True)
    if suffix in PICTURE_SUFFIXES or (not is_text and is_picture(data)):
        return PictureFile(read_picture(data))
    if suffix in _PROGRAMS:
        raise ValueError("this is source code; import its grid and give it to Level.from_tiles")
    if text is None or suffix in _OTHERS:
        raise ValueError(f"not in a format that pixcol reads, which are {_FORMATS}")
    return Grids.from_text(text, is_table=suffix in _TABLES)


def _open_document(path: Path, document: Any, is_json: bool) -> Source:
    from pixcol._formats.grids.grid import Grids
    from pixcol._formats.ldtk.project import Project
    from pixcol._formats.tiled.map import Map
    from pixcol._formats.tiled.world import MapWorld, is_world

    keys = document.keys() if isinstance(document, dict) else set()
    if "defs" in keys:
        return Project(path, document)
    if keys >= {"layers", "tilesets"} and ("tilewidth" in keys or not is_json):
        return Map(path, document)
    if keys and is_world(document):
        return MapWorld(path, document)
    if "layerInstances" in keys:
        cause = "this is one of an LDtk project's levels; load the .ldtk file, with "
        raise refusal(cause, Option("level"))
    if keys >= {"frames", "meta"}:
        raise ValueError("this describes a sprite sheet, not a level; use pixcol.load_frames")
    if is_json and (grids := Grids.from_json(document)):
        return grids
    if "object" in keys or ("tilewidth" in keys and "layers" not in keys):
        raise ValueError("this is a Tiled tile set or template; load a map that uses it")
    if is_json:
        raise ValueError("its JSON is no Tiled map or LDtk project, and holds no array of rows")
    raise ValueError("its XML is not a Tiled map")
