"""Converts Tiled's custom properties to Python values."""

from __future__ import annotations

import posixpath
import re
from typing import Any

from pixcol._formats.tiled.files import Node
from pixcol._formats.where import Properties

_ABSOLUTE = re.compile(r"[/\\]|[a-zA-Z][-+.\w]*:")  # a root, a drive or a URL's scheme


def properties_of(node: Node, prefix: str = "") -> Properties:
    """The custom properties that an object, tile or layer has itself.

    Tiled writes a path from the folder of the file that holds it. `prefix` leads to that folder.
    """
    found = node.get("properties") or []
    if isinstance(found, dict):  # Before Tiled 1.2, JSON had one dict of values and one of types.
        types = node.get("propertytypes") or {}
        found = [{"name": n, "type": types.get(n), "value": value} for n, value in found.items()]
    return {str(item["name"]): _typed(item, prefix) for item in found}


def class_of(node: Node) -> str:
    """The class of an object or tile, which only Tiled 1.9 writes as "class"."""
    return str(node.get("type") or node.get("class") or "")


def _typed(item: Node, prefix: str) -> Any:
    """A property's value. Text that is not of the declared type stays text."""
    kind, value = item.get("type"), item.get("value")
    if kind == "class":  # JSON has a dict of the members' values, and XML has more properties.
        return _member(value, prefix) if isinstance(value, dict) else properties_of(item, prefix)
    if kind == "list":
        return [_typed(element, prefix) for element in value or []]
    if kind == "file" and prefix and value and not _ABSOLUTE.match(value):
        return posixpath.normpath(f"{prefix}/{value}")
    try:
        if kind == "bool":
            return {"true": True, "1": True, "false": False, "0": False}[str(value).lower()]
        if kind == "object":
            return int(item["value"]) or None
        if kind in ("int", "float"):
            return int(item["value"]) if kind == "int" else float(item["value"])
    except (KeyError, ValueError):
        pass
    return value


def _member(value: Any, prefix: str) -> Any:
    """A class or one of its members in JSON, in which only the items of a list have types."""
    if isinstance(value, dict):
        return {name: _member(member, prefix) for name, member in value.items()}
    if isinstance(value, list):
        return [_typed(item, prefix) if isinstance(item, dict) else item for item in value]
    return value
