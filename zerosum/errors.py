"""Every error that zerosum raises."""

from typing import Any


class ZerosumError(Exception):
    """The base of every error that zerosum raises."""


class InputError(ZerosumError, ValueError):
    """Bad input. Where one cell is at fault, `row` and `column` give its place, from 1."""

    def __init__(self, message: str, *, row: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.row = row
        self.column = column


class LimitError(InputError):
    """The input is past a stated limit. The message says what to use instead."""


class UnprovedError(ZerosumError):
    """No method reached the tolerance. `solution` is the best answer, with its true bounds."""

    def __init__(self, message: str, *, solution: Any = None) -> None:
        super().__init__(message)
        self.solution = solution


class MissingExtraError(ZerosumError, ImportError):
    """An optional dependency is not installed."""


def missing_extra(purpose: str, extra: str) -> MissingExtraError:
    """The error for a feature whose extra is absent, with the command that installs it."""
    return MissingExtraError(
        f'{purpose} needs the "{extra}" extra. In the zerosum folder, run: pip install ".[{extra}]"'
    )
