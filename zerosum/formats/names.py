"""Whether a table's first row and first column hold names or payoffs.

A wrong guess would prove the answer to another game, so a doubt is an error that names the flag.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from zerosum.errors import InputError
from zerosum.formats.cells import Kind, kind_of, parse_cell
from zerosum.formats.hints import Hints
from zerosum.formats.layout import has_number
from zerosum.numbers import quote

# A corner made of these words heads the names below it; it is not itself a strategy.
_HEADING = re.compile(
    r"(?:(?:strateg(?:y|ies|ie)|(?:action|alternative|decision|option|choice|state|order|payoff"
    r"|player|name|label|level|unit|move|row|column|scenario|event|outcome)s?|demand|supply|stock"
    r"|quantity|qty|size|index|id|capacity|price|production|of|nature|vs)\b\W*)+"
    r"|unnamed: 0|.+\\.+|.*[↓→].*|player \w+ ?/ ?player \w+",
    re.I,
)


def find_names(
    corner: str,
    top: Sequence[str],
    side: Sequence[str],
    inside: Sequence[Sequence[str]],
    hints: Hints,
) -> tuple[bool, bool]:
    """Whether the first row, and whether the first column, holds names.

    `top` and `side` are those two without the corner, and `inside` is the rest of the table.
    """
    header, index = hints.header, hints.index
    if header is not None and index is not None:
        return header, index
    kind = kind_of(corner)
    worded_top, worded_side = _are_words(top, kind), _are_words(side, kind)
    if not top or not side:  # one row or one column: only the corner can be a name
        named = kind is Kind.WORD and not (worded_top or worded_side)
        return _given(header, named and not top), _given(index, named and not side)
    if worded_top and worded_side:
        return _given(header, True), _given(index, True)
    heading = kind is Kind.WORD and len(corner) < 200 and bool(_HEADING.fullmatch(corner))
    if kind is Kind.EMPTY or heading:
        if not (heading or worded_top or worded_side or header or index):
            if header is False or index is False:
                return False, False
            if not (_may_be_levels(top, side) and _may_be_levels(side, top)):
                raise _doubt("the top left payoff is missing, or its row and column are names")
        return _given(header, True), _given(index, True)
    if kind is Kind.NUMBER or kind is Kind.BROKEN:
        return bool(header), bool(index)
    if worded_top or header:
        if (
            index is None
            and not worded_side
            and _counts(side, corner, top, zip(*inside, strict=False))
        ):
            raise InputError(
                f"the column under {quote(corner)} could hold names or payoffs; "
                "settle it with --index or --no-index"
            )
        return _given(header, True), _given(index, worded_side or not worded_top)
    if worded_side or index:
        if header is None and worded_side and _counts(top, corner, side, inside):
            raise InputError(
                f"the row after {quote(corner)} could hold names or payoffs; "
                "settle it with --header or --no-header"
            )
        return _given(header, not worded_side), _given(index, True)
    if kind is Kind.DOUBTFUL or header is False or index is False:
        return False, False
    if not all(len(line) > 1 and _in_order(_numbers(line)) for line in (top, side)):
        raise _doubt(f"{quote(corner)} is not a number, or its row and column are names")
    return True, True


def clean_names(names: Sequence[str], prefix: str) -> list[str]:
    return [
        # A leading apostrophe keeps a spreadsheet from taking a name for a formula.
        name[1:] if name[:1] == "'" and name[1:2] in tuple("=+-@'") else name or f"{prefix}{number}"
        for number, name in enumerate((" ".join(name.split()) for name in names), 1)
    ]


def names_note(header: bool, index: bool, top: Sequence[str], side: Sequence[str]) -> list[str]:
    """Where the names came from, with the flag for the other reading where there is one."""
    if header and index:
        numeric = [
            flag for flag, line in (("header", top), ("index", side[1:])) if has_number(line)
        ]
        flags = " ".join(f"--no-{flag}" for flag in numeric)
        other = f" (numbers too; {flags} reads those as payoffs)" if flags else ""
        return [f"The first row and column are read as names{other}."]
    if header:
        return ["The first row is read as names, and the first column as payoffs."]
    return ["The first column is read as names, and the first row as payoffs."] if index else []


def _given(flag: bool | None, guess: bool) -> bool:
    return guess if flag is None else flag


def _doubt(problem: str) -> InputError:
    advice = "if they are names, say so with --header --index"
    return InputError(f"row 1, column 1: {problem}; {advice}", row=1, column=1)


def _are_words(cells: Sequence[str], corner: Kind) -> bool:
    """Whether these cannot be payoffs, even with a typo in one of them."""
    kinds = [kind_of(cell) for cell in cells if cell]
    if not kinds or corner is Kind.NUMBER:
        return False
    if Kind.NUMBER in kinds or Kind.BROKEN in kinds:
        return kinds.count(Kind.WORD) > max(1, len(kinds) / 2)
    return Kind.WORD in kinds or len(kinds) > 1 or corner is Kind.DOUBTFUL


def _numbers(cells: Sequence[str]) -> list[Fraction]:
    """The cells' values, or none if any cell is not a number."""
    try:
        return [parse_cell(cell, decimal=".") for cell in cells]
    except InputError:
        return []


def _in_order(numbers: list[Fraction]) -> bool:
    return bool(numbers) and sorted(set(numbers)) in (numbers, numbers[::-1])


def _may_be_levels(cells: Sequence[str], across: Sequence[str]) -> bool:
    """Numbers that name strategies are seldom negative, and then they are in order."""
    numbers = _numbers(cells)
    if min(numbers, default=0) >= 0 or list(cells) == list(across):
        return True
    return _in_order(numbers) and (len(numbers) > 2 or sum(numbers) == 0)


def _is_progression(cells: Sequence[str]) -> bool:
    numbers = _numbers(cells)
    steps = {b - a for a, b in pairwise(numbers)}
    return len(numbers) > 2 and numbers[0] >= 0 and len(steps) == 1 and min(steps) > 0


def _counts(
    cells: Sequence[str], corner: str, names: Sequence[str], others: Iterable[Sequence[str]]
) -> bool:
    """Whether these alone step evenly, beside a corner that is not one of a series of names."""
    if not _is_progression(cells):
        return False
    series = len({name[:-1] for name in (corner, *names[:8])}) == 1
    return not series and not any(_is_progression(line) for line in others)
