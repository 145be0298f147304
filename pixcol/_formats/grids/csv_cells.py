"""Finds the grid of numbers in a CSV file, among its titles, headers and blank lines."""

from __future__ import annotations

import csv
import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pixcol._base.errors import Option, refusal
from pixcol._base.files import check_cells, whole_number

BLANK = -(1 << 40)  # stands for a cell with nothing in it; no value in a file can be this low

Rows = dict[int, list[str]]
"""The cells of each line, by its line number, counted from 1."""


def split_rows(text: str) -> Rows:
    """Split the lines into cells. Blank lines without even a delimiter are left out."""
    # Excel may write a line such as "sep=;" before the rows.
    lines = {n: line for n, line in enumerate(text.split("\n"), 1) if not line.startswith("sep=")}
    filled = [line for line in lines.values() if line.strip()]
    if not filled:
        raise ValueError("it has no rows")
    # A title may hold any punctuation, so only lines without words show the delimiter.
    sample = "\n".join([line for line in filled if not re.search(r"[^\W\d_eE]", line)] or filled)
    has_tabs = "\t" in sample and not re.search(r"\S +\S", sample)
    delimiter = next((mark for mark in ";," if mark in sample), "\t" if has_tabs else None)
    lines = {n: line for n, line in lines.items() if line.strip() or (delimiter or "\n") in line}
    check_cells(text.count(delimiter or " ") // len(lines) + 1, len(lines))
    if delimiter is None:
        return {number: line.replace('"', "").split() for number, line in lines.items()}
    try:
        return {
            number: next(csv.reader([line.strip(" ")], delimiter=delimiter, skipinitialspace=True))
            for number, line in lines.items()
        }
    except csv.Error as error:
        raise ValueError(f"not valid CSV: {error}") from None


def count_header_lines(rows: Rows) -> int:
    """How many lines at the top are certainly not part of the grid."""
    filled = [row for row in rows.values() if _is_filled(row)]
    count = len(list(takewhile(lambda row: _is_title(row, len(filled[-1])), filled[:-1])))
    return count + 1 if _has_numbered_edges(filled[count:]) else count


def to_numbers(
    rows: Rows, header: int | None, empty: int | Literal["blank"] | None
) -> NDArray[np.int64]:
    """The grid's numbers, with `BLANK` for each blank cell.

    `header` and `empty` are the user's options. Where one is None and a guess could move or drop
    cells, that is a ValueError.
    """
    rows = _without_header(rows, header)
    # A file that writes its empty cells as numbers has no other use for blank ones.
    spells_empty = any(cell.strip() in ("0", "-1") for row in rows.values() for cell in row)
    filled = {number: row for number, row in rows.items() if _is_filled(row)}
    has_blanks = not filled or not all(all(row[:-1]) for row in filled.values())
    dropped = []
    if empty != "blank" and not has_blanks and len(filled) < len(rows):
        first = min(rows.keys() - filled.keys())
        if not spells_empty or first < min(filled):
            dropped.append(f"line {first} and any other line of only delimiters")
        rows = filled
    first_length, *_ = lengths = [len(row) for row in rows.values()]
    columns = min(lengths)
    # A row that ends in a delimiter has one extra, blank cell, which is not a column.
    if empty != "blank" and first_length > 1 and not any(row[-1].strip() for row in rows.values()):
        columns -= 1
        if not spells_empty:
            dropped.append("the blank last column")
    if header is None:
        _check_for_digits(rows)
    if any(len(row) > (columns if row[-1].strip() else columns + 1) for row in rows.values()):
        check_lengths(rows, "line")
    numbers = parse_cells(rows, columns, "line")
    if dropped and empty is None:
        advice = Option("empty", "blank"), " if so, or else ", Option("empty", 0)
        raise refusal(f"{', and '.join(dropped)} could be cells; say ", *advice)
    if header != 0:
        _check_for_headers(rows, numbers)
    return numbers


def _is_filled(row: list[str]) -> bool:
    return bool("".join(row).strip())


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _is_text(row: list[str]) -> bool:
    """Whether the row starts with a word, not counting blank cells."""
    return not _is_number(next(cell for cell in row if cell.strip()))


def _is_title(row: list[str], columns: int) -> bool:
    """Whether the row is a title or a header, and not a row of the grid with a mistyped cell.

    The advice to skip a row of the grid would move every cell below it.
    """
    rest = [cell for cell in row if cell.strip()][1:]
    if len(row) < columns or len(rest) < 2 or _counts_up(rest):
        return _is_text(row)
    has_words = any(map(str.isalpha, "".join(row))) and not all(map(_is_number, rest))
    return _is_text(row) and (has_words or not any(map(str.isdigit, "".join(row))))


def _counts_up(cells: list[str]) -> bool:
    """Whether the cells are 0, 1, 2 and so on, or 1, 2, 3 and so on."""
    found = [cell.strip() for cell in cells]
    return any(found == [str(n + start) for n in range(len(found))] for start in (0, 1))


def _has_numbered_edges(rows: list[list[str]]) -> bool:
    """Whether the columns and rows are numbered around a blank corner, as pandas writes them."""
    if len(rows) < 3 or len(rows[0]) < 3 or rows[0][0].strip():
        return False
    return _counts_up(rows[0][1:]) and _counts_up([row[0] for row in rows[1:]])


def _without_header(rows: Rows, header: int | None) -> Rows:
    """Remove `header` lines, and the row numbers if the last of those lines has a corner cell."""
    filled = [number for number, row in rows.items() if _is_filled(row)]
    if header is None and (count := count_header_lines(rows)):
        raise refusal(
            f"line {filled[0]} is a title or a header, not a row of cells; skip it with ",
            Option("header", count),
        )
    if not header:
        return rows
    if header >= len(filled):
        raise refusal(Option("header", header), " leaves no rows")
    last = filled[header - 1]
    body = {number: row for number, row in rows.items() if number > last}
    has_corner = not rows[last][0].strip() or (_is_text(rows[last]) and _counts_up(rows[last][1:]))
    numbered = has_corner and _counts_up([rows[n][0] for n in filled[header:]])
    return {number: row[1:] or [""] for number, row in body.items()} if numbered else body


def parse_cells(rows: Mapping[int, Sequence[Any]], columns: int, word: str) -> NDArray[np.int64]:
    """The numbers in the first `columns` cells of each row. An error calls a row `word`.

    A number may have Tiled's flip bits, signed or not.
    """
    check_cells(columns, len(rows))
    values: dict[Any, int] = {None: BLANK}  # Each different cell is converted only once.
    for number, row in rows.items():
        if values.keys() >= set(row):
            continue
        for column, cell in enumerate(row, 1):
            if isinstance(cell, str) and not cell.strip():
                values[cell] = BLANK
            elif cell not in values:
                place = f"{word} {number}, column {column}"
                values[cell] = whole_number(cell, place, -(1 << 31), (1 << 32) - 1)
    grid = np.array([[*map(values.__getitem__, row[:columns])] for row in rows.values()], np.int64)
    return grid.reshape(len(rows), columns)


def check_lengths(rows: Mapping[int, Sequence[Any]], word: str) -> None:
    """Refuse the first row that is longer or shorter than those before it."""
    first = len(next(iter(rows.values()), ()))
    for number, row in rows.items():
        if len(row) != first:
            raise ValueError(f"{word} {number} has {len(row)} cells, but the first has {first}")


def _check_for_headers(rows: Rows, numbers: NDArray[np.int64]) -> None:
    """Refuse numbers that are probably not cells."""
    table = [row[: numbers.shape[1]] for row in rows.values()]
    settle = ", or say ", Option("header", 0), " if these are cells"
    if min(numbers.shape) > 1:
        # The last number of a header is nearly always higher than any tile's.
        if len(table[0]) > 2 and _counts_up(table[0]) and numbers[0, -1] > numbers[1:].max():
            cause = f"line {min(rows)} counts up like a header; skip it with "
            raise refusal(cause, Option("header", 1), *settle)
        column = [row[0] for row in table]
        if len(column) > 2 and _counts_up(column) and numbers[-1, 0] > numbers[:, 1:].max():
            raise refusal("the first column counts up like row numbers; delete it", *settle)


def _check_for_digits(rows: Rows) -> None:
    """Refuse a single column of equally long numbers, which is probably a map drawn in digits."""
    cells = [",".join(row).strip() for row in rows.values()]
    is_long = re.compile(r"\d{2,}").fullmatch
    if len(cells) > 1 and len({*map(len, cells)}) == 1 and all(map(is_long, cells)):
        cause = "it could be one column, or have a cell for each digit; say "
        digits = Option("values", max("".join(cells))), " as text for digits"
        raise refusal(cause, Option("header", 0), " for a column, or give ", *digits)
