"""Reads maps and worlds from the Tiled editor.

Each module uses only those listed after it:

- `world` places the maps of a `.world` file.
- `map` selects a map's layers, and builds a level or lists its objects.
- `rasterizer` makes the mask of a tile or an object.
- `objects` fills in an object from its template and its tile.
- `tiles` finds a tile in its tile set, and caches the files that a map refers to.
- `properties` gives custom properties their types.
- `files` parses XML and JSON to one form, and decodes a layer's cells.
"""
