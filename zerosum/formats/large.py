"""The fast way to read a large, clean table. Anything unusual is left to the careful reader."""

import codecs
import csv
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zerosum.errors import LimitError
from zerosum.formats.cells import is_plain
from zerosum.formats.hints import Hints
from zerosum.formats.names import clean_names, find_names, names_note
from zerosum.limits import MAX_CELLS, MAX_DIGITS, check_cells
from zerosum.matrix.game import MatrixGame

EXACT_CELLS = 40_000
"""Up to this many cells, every digit of every number is kept."""

# Digits become 0 and exponents e, so that a substring search finds an unusual number.
_SHAPES = bytes.maketrans(b"123456789E", b"000000000e")
_ROUNDED = (
    f"In a table of more than {EXACT_CELLS:,} cells, "
    "a decimal of more than 15 digits is read as the nearest float."
)


def check_size(start: bytes, size: int) -> None:
    """Refuse a file of this size whose first bytes promise more cells than the limit."""
    if size > 2 * MAX_CELLS:
        cells = len(re.findall(rb"[0-9][0-9./eE+-]*", start)) * size // len(start)
        if cells > 1.05 * MAX_CELLS:
            raise LimitError(
                f"this file holds about {cells:,} numbers, past the limit of {MAX_CELLS:,} cells; "
                "use a scipy.sparse matrix, or zerosum.double_oracle with a payoff function"
            )


def read_large(data: bytes, hints: Hints) -> MatrixGame | None:
    """The game in plain numbers, with or without names, or None for any other table."""
    lines = data.removeprefix(codecs.BOM_UTF8).split(b"\n")
    while lines and not lines[-1].strip():
        lines.pop()
    while lines and lines[0].startswith(b"# ") and not re.search(rb"\d\W+\d", lines[0][:200]):
        del lines[0]
    if len(lines) < 2 or hints.decimal == "," or hints.tree:
        return None
    mark = next((mark for mark in "\t;," if mark.encode() in lines[-1]), " ")
    if hints.delimiter not in (None, mark):
        return None
    try:
        return _read_lines(lines, mark, hints)
    except LimitError:
        raise
    except (ValueError, csv.Error):
        return None


def _read_lines(lines: list[bytes], mark: str, hints: Hints) -> MatrixGame | None:
    separator = None if mark == " " else mark.encode()
    first = _cells(lines[0], mark)
    if len(lines) * len(first) <= EXACT_CELLS or len(first) < 2:
        return None
    header, index, side = bool(hints.header), bool(hints.index), []
    if index or not is_plain(first[0]):
        side = [_first_cell(line, mark) for line in lines]
        inside = [_cells(line[:400], mark)[1:-1] for line in lines[1:9]]
        header, index = find_names(first[0], first[1:], side[1:], inside, hints)
    shape = (len(lines) - header, len(first) - index)
    check_cells(*shape)
    body = lines[header:]
    if index:
        body = [b"".join(line.split(separator, 1)[1:]) for line in body]
    parsed = _numbers(body, mark, hints)
    if parsed is None or parsed[0].shape != shape:
        return None
    return MatrixGame(
        parsed[0],
        clean_names(side[header:], "R") if index else None,
        clean_names(first[index:], "C") if header else None,
        notes=names_note(header, index, first[1:], side) + parsed[1],
    )


def _cells(line: bytes, mark: str) -> list[str]:
    text = line.decode(errors="strict" if len(line) != 400 else "ignore").strip(" \r")
    return [
        cell.strip() for cell in next(csv.reader([text], delimiter=mark, skipinitialspace=True))
    ]


def _first_cell(line: bytes, mark: str) -> str:
    cell = line.lstrip(b" ").partition(mark.encode())[0].decode().strip()
    if cell.startswith(("#", "%", "//")) or cell.count('"') not in (0, 2):
        raise ValueError("a comment, or a name that needs a CSV parser")
    return cell.strip('"')


def _numbers(body: list[bytes], mark: str, hints: Hints) -> tuple[NDArray[Any], list[str]] | None:
    """The array and its notes, if floats or 64-bit integers hold these numbers well."""
    decimals = long = False
    for start in range(0, len(body), step := max(1, 250_000 // (len(body[0]) + 1))):
        block = b"\n".join(body[start : start + step])
        if not block.strip():
            return None
        exponents = b"e" in block or b"E" in block
        decimals = decimals or exponents or b"." in block
        if decimals:
            shapes = block.translate(_SHAPES, b".+-")
            if b"0" * (MAX_DIGITS + 1) in shapes or (exponents and b"e000" in shapes):
                return None
            long = long or b"0" * 16 in shapes
    if decimals and mark == ";" and not hints.decimal and not re.search(rb"\.(?!\d{3}\b)", body[0]):
        return None  # 1.200 may be a thousand and more
    array = np.loadtxt(
        body,
        np.float64 if decimals else np.int64,
        comments=None,
        delimiter=None if mark == " " else mark,
        ndmin=2,
        encoding="ascii",
    )
    # Past 2⁵³ a float would round a whole number; NaN fails the same test.
    if decimals and not max(array.max(), -array.min()) < 2**53:
        return None
    return array, [_ROUNDED] if long else []
