"""Parses Tiled's files, and decodes the cells of their tile layers.

XML is converted to the dicts of Tiled's JSON format, so the other modules handle only that one.

No Tiled library is used. pytiled-parser 2.2.9 rejects maps that lack attributes which older
versions of Tiled never wrote, and pytmx reads neither JSON nor infinite maps.
"""

from __future__ import annotations

import base64
import binascii
import importlib
import re
import sys
import zlib
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np
from numpy.typing import NDArray

from pixcol._base.files import check_cells, decode, parse_json

Node = dict[str, Any]

# For each XML tag that is a layer, the "type" that the layer has in JSON.
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_IMAGE_NAMES = {"source": "image", "trans": "transparentcolor"}
_IMAGE_NAMES |= {"width": "imagewidth", "height": "imageheight"}
_MAX_DEPTH = 100
# chardet follows an XML declaration only if it may choose any code page. But then it guesses, often
# wrongly, for a Western file whose declaration still says UTF-8.
_NAMES_A_CODE_PAGE = re.compile(r"""\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf)""", re.IGNORECASE)


def parse_document(data: bytes) -> Node:
    """Parse a map, tile set or template, in XML or JSON."""
    text = decode(data)
    return parse_xml(data, text) if text.lstrip().startswith("<") else parse_json(text)


def parse_xml(data: bytes, text: str) -> Node:
    """Parse Tiled's XML. Entities are refused, because they can expand to any size."""

    def refuse(*_: object) -> None:
        raise ValueError("it declares XML entities, which Tiled never writes and pixcol refuses")

    if _NAMES_A_CODE_PAGE.match(text):
        text = decode(data, None)
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, refuse
    parser.buffer_text = True
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise ValueError(f"not valid XML: {error}") from None
    return _to_node(builder.close(), 0)


def _to_node(element: Element, depth: int) -> Node:
    """Convert an element to the dict that Tiled's JSON has for it. Numbers stay strings."""
    if depth > _MAX_DEPTH:
        raise ValueError(f"its parts are nested more than the limit of {_MAX_DEPTH} deep")
    node: Node = dict(element.attrib)
    if element.tag == "map":
        node |= {"layers": [], "tilesets": []}
    for child in element:
        tag = child.tag
        if tag == "data":
            node |= child.attrib | _cell_data(child)
            if chunks := child.findall("chunk"):
                node["chunks"] = [chunk.attrib | _cell_data(chunk) for chunk in chunks]
        elif tag == "image":
            node |= {
                new: child.get(old) for old, new in _IMAGE_NAMES.items() if old in child.attrib
            }
            node["imagedata"] = child.findtext("data")
        elif tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            node[tag] = [{"x": pair[0], "y": pair[1]} for pair in pairs]
        elif tag in ("ellipse", "capsule", "point", "text"):
            node[tag] = True
        elif tag == "properties":
            node[tag] = [_property(item, depth + 1) for item in child.findall("property")]
        elif tag == "tileoffset" or element.tag in ("template", "tile"):
            node[tag] = _to_node(child, depth + 1)
        elif tag in _LAYER_TYPES:
            layer = _to_node(child, depth + 1) | {"type": _LAYER_TYPES[tag]}
            node.setdefault("layers", []).append(layer)
        elif tag in ("tileset", "tile", "object", "frame"):
            node.setdefault(f"{tag}s", []).append(_to_node(child, depth + 1))
    if "animation" in node and element.tag == "tile":
        node["animation"] = node["animation"].get("frames", [])
    return node


def _property(element: Element, depth: int) -> Node:
    """Convert a <property>, or an <item> of a list. Text of several lines is its content."""
    node = {"name": "", "value": element.text or ""} | _to_node(element, depth)
    if node.get("type") == "list":
        node["value"] = [_property(item, depth + 1) for item in element.findall("item")]
    return node


def _cell_data(element: Element) -> Node:
    """The cells of a <data> or <chunk>: a list if it has <tile> children, or else its text."""
    tiles = element.findall("tile")
    return {"data": [tile.get("gid", 0) for tile in tiles] if tiles else element.text or ""}


def cells(layer: Node, data: str | list[Any], columns: int, rows: int) -> NDArray[np.int64]:
    """Decode a layer's or chunk's data to a grid of global tile ids, including their flip bits."""
    check_cells(columns, rows)
    if isinstance(data, str) and layer.get("encoding") == "base64":
        raw = _decompress(from_base64(data), layer.get("compression"), 4 * columns * rows)
        ids = np.frombuffer(raw, "<u4", len(raw) // 4).astype(np.int64)
    else:
        items = data.replace(",", " ").split() if isinstance(data, str) else data
        try:
            ids = np.fromiter(map(int, items), np.int64)
        except (ValueError, TypeError, OverflowError):
            raise ValueError("its cells must be whole numbers") from None
    if ids.size != columns * rows:
        found = "more" if ids.size > columns * rows else ids.size
        raise ValueError(f"it should have {columns}x{rows} cells, but has {found}")
    if ids.size and not -(1 << 31) <= ids.min() <= ids.max() < 1 << 32:
        raise ValueError("its cells must fit 32 bits")
    return ids.reshape(rows, columns) & 0xFFFFFFFF


def from_base64(text: str) -> bytes:
    try:
        return base64.b64decode("".join(text.split()), validate=True)
    except (binascii.Error, ValueError):
        raise ValueError("its data is not valid base64") from None


def _decompress(data: bytes, method: str | None, size: int) -> bytes:
    """Decompress data that should give `size` bytes, and stop just past that if it gives more."""
    if not method:
        return data
    if method not in ("zlib", "gzip", "zstd"):
        raise ValueError(f"its compression, {method!r}, is not one that Tiled writes")
    # zlib's window size of 47 (32 + 15) accepts both zlib and gzip headers.
    stream = _zstd().ZstdDecompressor() if method == "zstd" else zlib.decompressobj(47)
    try:
        raw: bytes = stream.decompress(data, size + 4)
    except Exception as error:  # zstd is optional, so its error class cannot be named here.
        raise ValueError(f"its {method} data is damaged: {error}") from None
    if len(raw) <= size and not stream.eof:
        raise ValueError(f"its {method} data is cut short")
    return raw


def _zstd() -> Any:
    try:
        return importlib.import_module(
            "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
        )
    except ImportError:
        raise ValueError(
            "it is compressed with zstd; install pixcol's extra 'zstd', or save it with zlib"
        ) from None
