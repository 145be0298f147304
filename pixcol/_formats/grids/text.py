"""Reads the cells of a text file, which is either a drawn map or a table of numbers."""

from __future__ import annotations

import csv
import re
from typing import Literal, NamedTuple
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from pixcol._base.errors import Option, refusal
from pixcol._base.files import check_cells
from pixcol._formats.grids.csv_cells import BLANK, count_header_lines, split_rows, to_numbers
from pixcol._formats.options import Options
from pixcol._model.tiles import letter_codes

_ONLY_NUMBERS = re.compile(r'[-+\d.eE\s,;"]+')
_AFTER_A_NUMBER = re.compile(r'\d"?(\s*[,;]|\t| +"?[-\d])')
_CONTROL = re.compile(r"[\x00-\x1f]")


class Cells(NamedTuple):
    """A grid, with `BLANK` where a cell holds nothing.

    A letter's number is its code. In a drawn map of only digits, each digit is its own number.
    """

    numbers: NDArray[np.int64]
    kind: Literal["numbers", "digits", "letters"]
    skipped: int = 0  # the lines of titles or headers that were found above it


def letters_of(text: str) -> str:
    """`text` with one character for each letter, however its accents and emoji are encoded."""
    return normalize("NFC", text).replace("\ufe0f", "")


def read_cells(text: str, is_table: bool, options: Options | None) -> Cells:
    """The cells of a file. `is_table` says that it is named as a CSV file.

    With None for `options`, whatever an option would have to settle is guessed, for a listing.
    """
    given = options or Options(empty=0)
    lines = text.removesuffix("\n").split("\n")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    if not filled:
        raise ValueError("it has no rows")
    first = filled[min(given.header, len(filled)) - 1] + 1 if given.header else 0
    lines = lines[first:]
    keys = given.tileset if isinstance(given.tileset, dict) else ()
    wants_letters = any(isinstance(value, str) for value in (*(given.values or ()), *keys))
    if rows := _separated_letters(lines, is_table, wants_letters, first):
        # A row that ends in a separator has one extra, blank cell, which is not a column.
        has_extra = given.empty != "blank" and all(row.endswith(" ") for row in rows)
        return drawn([row[:-1] for row in rows] if has_extra else rows, first + 1)
    if (is_table and not wants_letters) or _holds_numbers(lines, wants_letters, given):
        table = split_rows(text)
        header = options.header if options else count_header_lines(table)
        return Cells(to_numbers(table, header, given.empty), "numbers", header or 0)
    return drawn(lines, first + 1)


def drawn(rows: list[str], first_line: int = 1) -> Cells:
    """The cells of a map that has a character for each."""
    check_cells(max(map(len, rows), default=0), len(rows))
    # Where dots or zeros stand for the empty cells, white space at the ends is not part of the map.
    if {".", "0"} & set(text := "\n".join(rows)) and not re.search(r" \S", text):
        rows = [row.rstrip() for row in text.rstrip().split("\n")]
    for number, row in enumerate(rows, first_line):
        if found := _CONTROL.search(row):
            place = f"line {number}, column {found.start() + 1}"
            raise ValueError(f"{place} is {found[0]!r}, which has no fixed width; use spaces")
    codes = letter_codes([*map(letters_of, rows)])
    is_blank = np.isin(codes, [-1, ord(" "), ord("\xa0")])
    if (is_blank | ((codes >= ord("0")) & (codes <= ord("9")))).all():
        return Cells(np.where(is_blank, BLANK, codes - ord("0")), "digits")
    return Cells(np.where(is_blank, BLANK, codes), "letters")


def _separated_letters(
    lines: list[str], is_table: bool, wants_letters: bool, skipped: int
) -> list[str] | None:
    """The rows of a table that has a letter in each cell, as in "X,,P", without the separators."""
    filled = {
        number: line
        for number, line in enumerate(lines, skipped + 1)
        if line.strip(" ") and not line.startswith("sep=")  # Excel may write such a line.
    }
    from_the_end = [*filled.values()][::-1] or [""]
    last = next((line for line in from_the_end if re.search("[,;\t]", line)), from_the_end[0])
    delimiter = next((mark for mark in ",;\t " if mark in last.rstrip(" ")), None)
    if delimiter is None:
        return None
    if not wants_letters and 2 * len(re.findall(r"\d", last)) > last.count(delimiter):
        return None
    table = {number: _split(line, delimiter) for number, line in filled.items()}
    rows = ["".join(cell or " " for cell in cells) for cells in table.values()]
    letters = set("".join(rows))
    long = [n for n, cells in table.items() if any(len(letters_of(cell)) > 1 for cell in cells)]
    may_have_titles = long == [*table][: min(len(long), len(table) // 2)]
    if long and wants_letters and delimiter != " " and (is_table or may_have_titles):
        cause = f"line {long[0]} has a cell of several letters; if it is a title, skip it with "
        raise refusal(cause, Option("header", len(long)))
    # Spaces are separators only if something else stands for an empty cell.
    if long or (delimiter == " " and (" " in letters or not letters & set(".0-"))):
        return None
    return rows if wants_letters or letters - set("0123456789 ") else None


def _split(line: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        return line.rstrip().split(" ")
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]


def _holds_numbers(lines: list[str], wants_letters: bool, options: Options) -> bool:
    """Whether the lines are numbers with separators between them, perhaps under a title."""
    filled = [line for line in lines if line.strip()]
    numeric = [line for line in filled if _ONLY_NUMBERS.fullmatch(line)]
    separated = [line for line in numeric if _AFTER_A_NUMBER.search(line)]
    are_few = 2 * len(separated) < len(filled)
    if any(mark in line for line in separated for mark in ",;\t"):
        return not (wants_letters and are_few)
    if wants_letters or are_few:
        return False
    rows = [line.split() for line in numeric]
    if any({"0", "-1"} & {*row} for row in rows):
        return True
    if len({*map(len, rows)}) > 1:
        return False
    if options.empty is None and any("  " in line.strip() for line in numeric):
        raise refusal(
            "its spaces could be empty cells, or gaps between numbers; give ",
            Option("values", rows[0][0][0]),
            " as text for the first, or ",
            Option("empty", 0),
            " for the second",
        )
    return True
