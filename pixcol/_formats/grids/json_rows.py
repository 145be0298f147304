"""Finds the arrays of rows in a JSON file of a game's own, and reads their cells."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pixcol._base.errors import Option, refusal
from pixcol._base.files import check_cells
from pixcol._formats.grids.csv_cells import check_lengths, parse_cells
from pixcol._formats.grids.text import Cells, drawn, read_cells
from pixcol._formats.options import Options


def find_grids(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each array of rows, with the keys that lead to it. An item of a list goes by its "name"."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from find_grids(item, (*path, key))
    elif isinstance(value, list) and _is_grid(value):
        yield path, value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if isinstance(item, dict | list):
                name = item.get("name") if isinstance(item, dict) else None
                yield from find_grids(item, (*path, name if isinstance(name, str) else str(index)))


def _is_grid(rows: list[Any]) -> bool:
    if all(isinstance(row, str) for row in rows):
        return any(rows)
    return any(rows) and all(
        isinstance(row, list) and not {*map(type, row)} & {list, dict} for row in rows
    )


def read_rows(rows: list[Any], options: Options | None) -> Cells:
    """The cells of a list of strings, or of a list of lists. `options` is as for `read_cells`."""
    if isinstance(rows[0], str):
        return read_cells("".join(row.rstrip("\r\n") + "\n" for row in rows), False, options)
    rows = rows[(options and options.header) or 0 :]
    columns = max(map(len, rows), default=0)
    check_cells(columns, len(rows))
    distinct = set().union(*rows)
    texts = {cell: "" if cell is None else str(cell) for cell in distinct}
    has_letters = bool("".join(texts.values()).strip("0123456789"))
    if has_letters and all(len(text) < 2 for text in texts.values()):
        return drawn(["".join(texts[cell] or " " for cell in row) for row in rows])

    table = dict(enumerate(rows, 1))
    check_lengths(table, "row")
    numbers = parse_cells(table, columns, "row")
    if options and options.layer is None and options.empty is None and _are_places(rows, distinct):
        cause = (
            "its rows could be cells, or a list of points or rectangles, which pixcol cannot read"
        )
        raise refusal(cause, "; say ", Option("empty", 0), " if they are cells")
    return Cells(numbers, "numbers")


def _are_places(rows: list[Any], distinct: set[Any]) -> bool:
    """Whether the rows are short, all different, and more varied than tiles tend to be."""
    is_narrow = len(rows) > 2 and len(rows[0]) in (2, 3, 4) and len(distinct) > 4
    return is_narrow and len({*map(tuple, rows)}) == len(rows)
