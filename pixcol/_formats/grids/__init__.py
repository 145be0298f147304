"""Reads plain grids: maps drawn in text, CSV files and JSON arrays of rows.

- `grid` makes a level or a list of objects from a grid's cells.
- `json_rows` finds the arrays of rows in a JSON file.
- `text` tells a drawn map from a table of numbers, and reads a drawn one.
- `csv_cells` reads a table of numbers.
"""
