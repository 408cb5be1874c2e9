"""Rows of text cells: what every table format is read into, before any cell is understood."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Sheet:
    rows: list[list[str]]
    """Each cell is stripped. Rows may differ in length."""
    delimiter: str
    """What stood between the cells, which hints at what a comma inside one means."""
    titled: bool = True
    """Whether titles, notes and blank rows and columns may stand around the table."""
    lines: Sequence[int] = ()
    """Each row's line in the file, where that is known."""
    corner: tuple[int, int] | None = None
    """In a workbook, the indices of the first cell."""
    title: str = ""
    notes: tuple[str, ...] = ()

    def place(self, row: int, column: int) -> str:
        """Where in the file these indices lie, or nothing if the file has no lines."""
        if self.corner is None:
            return f"line {self.lines[row]}" if self.lines else ""
        letters, column = "", self.corner[1] + column + 1
        while column:
            column, letter = divmod(column - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"cell {letters}{self.corner[0] + row + 1}"
