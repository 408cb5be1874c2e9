"""Finding the table in a sheet, among titles, notes and blank rows."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from zerosum.errors import InputError
from zerosum.formats.cells import Kind, kind_of
from zerosum.formats.sheet import Sheet
from zerosum.numbers import quote

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Indices of the sheet's rows that are not blank."""

    above: list[int]
    table: list[int]
    below: list[int]


def filled(row: Row) -> Row:
    return [cell for cell in row if cell]


def extent(row: Row) -> int:
    """The row's length without its trailing empty cells."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1]), 0)


def has_number(row: Iterable[str]) -> bool:
    return any(kind_of(cell) is Kind.NUMBER for cell in row)


def find_table(sheet: Sheet) -> Layout:
    rows = sheet.rows
    used = [place for place, row in enumerate(rows) if any(row)]
    if not used:
        raise InputError("there is no table here: the input is empty")
    numeric = [place for place in used if has_number(rows[place])]
    if not numeric:
        first = quote(" ".join(filled(rows[used[0]])[:10]))
        if len(used) == 1 and all(kind_of(cell) is Kind.WORD for cell in filled(rows[used[0]])):
            raise InputError(f"there are no payoffs here, only the words {first}")
        return Layout([], used, [])
    model = _typical(rows, numeric)
    start, stop = 0, len(numeric)
    while numeric[start] < model and _is_remark(rows, numeric[start], model, used):
        start += 1
    while numeric[stop - 1] > model and _is_remark(rows, numeric[stop - 1], model, used):
        stop -= 1
    start, stop = used.index(numeric[start]), used.index(numeric[stop - 1]) + 1
    while start and _belongs_above(sheet, used[max(start - 2, 0) : start], used[start], model):
        start -= 1
    while stop < len(used) and _is_lost_row(rows, used[stop], used[stop - 1], model):
        stop += 1
    return Layout(used[:start], used[start:stop], used[stop:])


def _typical(rows: list[Row], numeric: list[int]) -> int:
    """A row that is surely in the table: the fullest of those that end in a number."""

    def fullness(place: int) -> tuple[bool, int, int]:
        cells = filled(rows[place])
        return all(kind_of(cell) is Kind.NUMBER for cell in cells[1:9]), len(cells), place

    return max(numeric[:20] + numeric[-20:], key=fullness)


def _first(row: Row) -> int:
    return next(place for place, cell in enumerate(row) if cell)


def _is_named(row: Row) -> bool:
    return kind_of(row[_first(row)]) is not Kind.NUMBER


def _is_prose(row: Row) -> bool:
    text = " ".join(filled(row))
    return len(text.split()) > 2 or ":" in text or text.endswith(".") or text.startswith("*")


def _is_remark(rows: list[Row], place: int, model: int, used: list[int]) -> bool:
    """Whether a row at the edge is a title or a note, though it has a number in it."""
    cells, full = filled(rows[place]), filled(rows[model])
    kinds = [kind_of(cell) for cell in cells]
    if kinds[0] is not Kind.WORD:
        return kinds[0] is Kind.NUMBER and len(cells) < len(full) and kinds.count(Kind.WORD) > 1
    if len(cells) == len(full) and kinds.count(Kind.WORD) == 1 and not cells[0].endswith(":"):
        return False
    if len(cells) == len(full) and full[0].endswith(":"):
        return False
    between = [row for row in used if min(place, model) < row < max(place, model)][:20]
    if place < model and any(_is_header(rows[row], rows[model]) for row in between):
        return True
    if len(cells) == len(full):
        return cells[0].endswith(":") and not _is_named(rows[model])
    if cells[0].endswith(":") and not full[0].endswith(":"):
        return True
    inwards = 1 if place < model else -1
    apart = not any(rows[place + inwards]) and _is_packed(rows, model)
    if not _is_named(rows[model]):
        return apart or len(cells) < len(full) - 1 or len(cells) < 3 or kinds.count(Kind.WORD) > 1
    return apart and (place < model or kinds.count(Kind.WORD) > 1)


def _is_packed(rows: list[Row], model: int) -> bool:
    """Whether the table's rows touch, so that a blank row sets something apart from it."""
    return any(any(row) for row in rows[max(model - 1, 0) : model] + rows[model + 1 : model + 2])


def _is_header(row: Row, model: Row) -> bool:
    width = len(filled(model))
    return not has_number(row) and max(2, width - 1) <= len(filled(row)) <= width


def _belongs_above(sheet: Sheet, higher: list[int], top: int, model: int) -> bool:
    """Whether the last of the `higher` rows is the header, or a row that has lost its numbers."""
    rows, place = sheet.rows, higher[-1]
    row, below, full = rows[place], rows[top], rows[model]
    cells, touching = filled(row), _touches(rows, place, top, model)
    aligned = _first(row) == _first(full)
    sentence = aligned and any(_is_prose([cell]) for cell in cells)
    if _first(below) > _first(full) and len(filled(below)) >= len(filled(full)) - 1:
        # An empty corner marks the header, unless it is a missing cell under the true one.
        return has_number(below) and touching and _is_header(row, full) and not sentence
    if len(cells) == 1 and not aligned:
        return len(filled(full)) == 2 and extent(row) == extent(full)
    if len(cells) == 1:
        under_header = len(higher) > 1 and _is_header(rows[higher[-2]], full)
        bare = len(row) == 1 < len(filled(full)) and kind_of(cells[0]) is Kind.WORD
        lost = _is_lost_row(rows, place, top, model)
        return lost and (under_header or (has_number(below) and not bare))
    if not has_number(below):
        return touching and _is_header(row, full) and not sentence
    if aligned and len(cells) < len(filled(full)) and re.search(r"\w\w \d", cells[0]):
        return _is_header(row, full) and _is_named(full)  # otherwise a title: "Week 2, game 1"
    if _is_header(row, full):
        return True
    return touching and sheet.delimiter != " " and not (aligned and _is_prose(row))


def _touches(rows: list[Row], place: int, neighbour: int, model: int) -> bool:
    return abs(place - neighbour) == 1 or not _is_packed(rows, model)


def _is_lost_row(rows: list[Row], place: int, neighbour: int, model: int) -> bool:
    """Whether a row with no number in it is still a row of the table, and so an error."""
    cells, full = filled(rows[place]), filled(rows[model])
    kinds = {kind_of(cell) for cell in (cells[1:] or cells)}
    if Kind.WORD not in kinds and len(cells) >= len(full):
        return True
    if not _touches(rows, place, neighbour, model):
        return False
    if len(cells) > 1:
        return len(cells) == len(full) and not any(_is_prose([cell]) for cell in cells)
    if len(full) == 1 or Kind.WORD not in kinds:
        return not _is_prose(cells)
    return _is_named(rows[model]) and not _is_prose(cells)
