"""One cell of a table: a number as people write it, a pair of payoffs, or a word."""

import re
import unicodedata
from enum import Enum, auto
from fractions import Fraction

from zerosum.errors import InputError, LimitError
from zerosum.limits import MAX_DIGITS
from zerosum.numbers import parse_number, quote

Payoff = Fraction | tuple[Fraction, Fraction]

_CURRENCY = r"(?:(?:US|[ACR]|AU|CA|NZ|HK)?\$|[£¥¢\u20a0-\u20c0]|USD|EUR|GBP|CHF|JPY|INR|kr\.?|zł)"
_PLAIN = re.compile(r"[+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_DRESSED = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY})? ?(?P<late_sign>[+-]?)"
    rf"(?P<body>[0-9.,](?:[0-9.,'/ eE+-]*[0-9.])?) ?(?P<after>%|{_CURRENCY})?"
)
_LOSS = re.compile(rf"({_CURRENCY}?) ?\( ?([^()+-]+?) ?\) ?(%|{_CURRENCY}|)")
_RATIO = re.compile(r"(?:([0-9]+) )?([0-9]+) ?/ ?([0-9]+)")
_VULGAR = re.compile("[¼-¾⅐-⅞]|[⁰¹²³⁴-⁹]+[/⁄][₀-₉]+")
_SAME = {
    **dict.fromkeys(map(ord, "−–—‐‑‒﹣－"), "-"),
    **dict.fromkeys(map(ord, "⁄∕／"), "/"),
    **dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff")),
    **str.maketrans("’＋％．，（）￥٫", "'+%.,()¥."),
}
# Whole digits in threes (or in India's twos), then the decimals.
_GROUPED = {
    decimal: re.compile(
        rf"(?:[1-9][0-9]{{0,2}}([{thousands} '])(?:[0-9]{{3}}\1|[0-9]{{2}},)*[0-9]{{3}})"
        rf"(?:[{decimal}][0-9]*)?"
    )
    for decimal, thousands in (".,", ",.")
}
_NO_VALUE = re.compile(
    r"[+-]?(?:nan|inf|infinity|∞)|n/?a|<na>|null|#[a-z/0]+[!?]|#n/a|#+|[?.…⋯⋮⋱-]+|=.+", re.I
)
_DATE = re.compile(
    r"\d{4}-\d\d-\d\d(?:[ T][\d:.]+)?|\d\d?([/.])\d\d?\1\d{2,4}"
    r"|(?:\d\d?[-. ]+)(?:{0})\w*|(?:{0})[- ]\d\d".replace(
        "{0}", "jan|feb|mar|mrz|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez"
    ),
    re.I,
)
_ONLY_NUMBERS = re.compile(r"[^\w]*\d[\d\W]*(?:[eEij][\d\W]*)*")
_MISTYPED = re.compile(r"[+-]?[.,]?\d\S*|[+-]?[Ool]\d*|[+-]\w+")
_LONGEST = 8 * MAX_DIGITS


class Kind(Enum):
    EMPTY = auto()
    NUMBER = auto()
    BROKEN = auto()
    """Stands where a number should, and is no name: `NaN`, `#DIV/0!`, `1/0`, `3 -1`."""
    DOUBTFUL = auto()
    """A mistyped number or a name, as its neighbours decide: `1O`, `2nd`."""
    WORD = auto()


def parse_cell(text: str, *, decimal: str | None = None) -> Fraction:
    """One number, exactly: `3/4`, `-1 1/2`, `½`, `1e-3`, `(5)`, `45%`, `$1,200.50`, `0,25`.

    `decimal` is the decimal mark, "." or ",". Without it a point is one, and so is a comma that
    cannot be a thousands separator; `1,200` alone is refused.
    """
    if decimal is not None:
        return _number(text, decimal)
    point, comma = (_attempt(text, mark) for mark in ".,")
    if point is not None and comma not in (None, point) and "," in text:
        raise InputError(
            f"{quote(text.strip())} could have a decimal comma or a thousands separator; "
            "write it without the comma"
        )
    return comma if point is None and comma is not None else _number(text, ".")


def parse_payoff(text: str, decimal: str, *, pair: bool) -> Payoff:
    """A cell as one number or, with `pair`, as both players' payoffs."""
    if not pair:
        return _number(text, decimal)
    inner = _tidy(text)
    if inner[:1] + inner[-1:] in ("()", "[]"):
        inner = inner[1:-1]
    for separator in (";", ", ", ","):
        if len(parts := inner.split(separator)) == 2 and not re.match(r"0\d", parts[1]):
            return _number(parts[0], decimal), _number(parts[1], decimal)
    raise InputError(f"{quote(text)} is not a pair of payoffs such as (3, -3), as other cells are")


def kind_of(text: str) -> Kind:
    if not text:
        return Kind.EMPTY
    if _PLAIN.fullmatch(text[:_LONGEST]):
        return Kind.NUMBER
    if len(text) > _LONGEST:
        return Kind.WORD
    for pair in (False, True):
        for decimal in ".,":
            try:
                parse_payoff(text, decimal, pair=pair)
            except LimitError:
                return Kind.NUMBER
            except InputError:
                continue
            return Kind.NUMBER
    text = _tidy(text)
    if _NO_VALUE.fullmatch(text) or _DATE.fullmatch(text):
        return Kind.BROKEN
    if _ONLY_NUMBERS.fullmatch(text):
        ranged = re.fullmatch(r"[<>≤≥#]=? ?[\d.]+|\d+\+|\d+(?:[-:]\d+| - \d+)+", text)
        return Kind.DOUBTFUL if ranged else Kind.BROKEN
    return Kind.DOUBTFUL if _MISTYPED.fullmatch(text) else Kind.WORD


def is_plain(text: str) -> bool:
    """Whether this is a number as programs write it."""
    return _PLAIN.fullmatch(text) is not None


def _attempt(text: str, decimal: str) -> Fraction | None:
    try:
        return _number(text, decimal)
    except InputError:
        return None


def _tidy(text: str) -> str:
    """The text with ASCII digits, signs and single spaces."""
    if not text.isascii():
        text = _VULGAR.sub(lambda part: " " + unicodedata.normalize("NFKC", part[0]), text)
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text.translate(_SAME))
    return " ".join(text.split())


def _number(text: str, decimal: str) -> Fraction:
    if len(text) > _LONGEST or (decimal == "." and _PLAIN.fullmatch(text)):
        return parse_number(text) if text[-1:].isdigit() or len(text) <= _LONGEST else _refuse(text)
    tidy = _tidy(text).removeprefix("'")  # a spreadsheet's mark for a number kept as text
    if loss := _LOSS.fullmatch(tidy):
        tidy = "-" + "".join(loss.groups())
    parts = _DRESSED.fullmatch(re.sub(r"(?<=[+-]) ", "", tidy, count=1))
    if not parts or (parts["sign"] and parts["late_sign"]) or (parts["before"] and parts["after"]):
        return _refuse(text)
    size = _unsigned(parts["body"], decimal)
    if size is None:
        return _refuse(text)
    if parts["after"] == "%":
        size /= 100
    return -size if "-" in (parts["sign"], parts["late_sign"]) else size


def _unsigned(body: str, decimal: str) -> Fraction | None:
    if ratio := _RATIO.fullmatch(body):
        part = parse_number(f"{ratio[2]}/{ratio[3]}")
        if ratio[1] is None:
            return part
        return parse_number(ratio[1]) + part if part < 1 else None
    if grouped := _GROUPED[decimal].fullmatch(body):
        body = body.replace(grouped[1], "")
    if decimal == ",":
        body = body.translate(str.maketrans(",.", ".,")) if body[0] != "," else ""
    return parse_number(body) if _PLAIN.fullmatch(body) else None


def _refuse(text: str) -> Fraction:
    shown, tidy = quote(text.strip()), _tidy(text[:_LONGEST])
    if not tidy:
        raise InputError("the number is missing")
    if _DATE.fullmatch(tidy):
        raise InputError(
            f"{shown} is a date. A spreadsheet turns a fraction such as 1/2 into one; "
            "format the cell as text, or type =1/2"
        )
    if tidy in ("...", "…", "⋯", "⋮", "⋱"):
        raise InputError(
            f"{shown} stands for numbers that the printout left out; "
            "save the whole matrix, with numpy.savetxt for example"
        )
    if tidy.lstrip("+-").lower() in ("nan", "inf", "infinity", "∞"):
        raise InputError(f"{shown} is not a finite number")
    if tidy.startswith("="):
        raise InputError(
            f"{shown} is a formula with no saved value; "
            "open the file in a spreadsheet and save it again"
        )
    if re.fullmatch(r"\(?[\d.eE+ -]*\d\.?[ij]\)?", tidy):
        raise InputError(f"{shown} is complex; payoffs are real numbers")
    raise InputError(f"{shown} is not a number")
