"""Reads projects from the LDtk editor.

- `project` selects levels and layers, and places the levels in their world.
- `layers` turns IntGrid layers and layers of tiles into masks.
- `entities` reads entities and their fields.

The JSON is read directly, because the ldtkpy library predates the files that LDtk now writes.
"""
