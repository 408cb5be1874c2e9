"""Reading a game from text or bytes, in whatever format it is. Nothing here opens a path.

Each format's module is imported when its first file is met, so a typed matrix starts quickly.
"""

import re
from pathlib import PurePath
from typing import Any

from zerosum.errors import InputError
from zerosum.formats.decoding import decode
from zerosum.formats.delimited import read_delimited
from zerosum.formats.hints import Hints
from zerosum.formats.sheet import Sheet
from zerosum.formats.table import read_table

NPY_START = b"\x93NUMPY"
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_LARGE_BYTES = 80_000
# What may stand before a matrix's first bracket: `A = np.array(`, `Out[3]: matrix(`.
_BEFORE_BRACKETS = (
    r"(?:\s|[#%].*\n|(?:import|from) .*\n)*+"
    r"(?:>>>? *|(?:In|Out) ?\[\d+\]:?=?\s*)?(?:\w+ *(?::?=|<-)\s*)?"
    r"(?:(?:\w+\.)?(?:array|asarray|[Mm]atrix|tensor)\(\s*)?"
    r"(?=\{(?!\s*[\"}'])|\[\s*(?:[^\w\s,]|\d|nan|inf|Fraction|np\.)|\(\s*\()"
)


def read_bytes(data: bytes, filename: str = "", **options: Any) -> Any:
    """The game in a file's bytes. `filename` only hints at the format; options are `load`'s."""
    hints = Hints(**options)
    if data.startswith(_WORKBOOK_STARTS):
        from zerosum.formats.workbook import read_workbook

        return _from_sheet(read_workbook(data, hints), hints)
    if hints.sheet is not None:
        raise InputError("--sheet picks a sheet of a workbook, and this is not a workbook")
    if data.startswith(NPY_START):
        from zerosum.formats.npy import read_npy

        return read_npy(data)
    if (game := _if_large(data, hints)) is not None:
        return game
    return _from_text(decode(data), filename, hints)


def read_text(text: str, filename: str = "", **options: Any) -> Any:
    """The game in typed or pasted text. `filename` only hints at the format."""
    hints = Hints(**options)
    if (game := _if_large(text.encode(errors="surrogatepass"), hints)) is not None:
        return game
    return _from_text(text, filename, hints)


def _if_large(data: bytes, hints: Hints) -> Any | None:
    if len(data) < _LARGE_BYTES:
        return None
    from zerosum.formats.large import check_size, read_large

    check_size(data[:1_000_000], len(data))
    return read_large(data, hints)


def _from_text(text: str, filename: str, hints: Hints) -> Any:
    suffix = PurePath(filename).suffix.lower()
    text = text.lstrip("\ufeff").rstrip("\x1a")
    text = re.sub("\r\r?\n|[\r\x85\u2028\u2029]", "\n", text)
    if "\x1b[" in text:  # colours, in a table copied from a terminal
        text = re.sub(r"\x1b\[[\d;]*m", "", text)
    if "```" in text:
        text = re.sub(r"(?m)^ *```\w* *$", "", text)
    start = text.lstrip()[:2000]
    if not start:
        raise InputError("there is no game here: the input is empty")
    if re.match(r"EFG\s+\d", start) or suffix == ".efg":
        from zerosum.formats.efg import read_efg

        return read_efg(text)
    if re.match(r"NFG\s+\d", start) or suffix == ".nfg":
        from zerosum.formats.nfg import read_nfg

        return read_nfg(text)
    if start[:14].lower().startswith(("<!doctype", "<html", "<?xml", "<table", "%pdf", "{\\rtf")):
        raise InputError("this is a page or a document, not a table; save the table as CSV")
    if start.startswith(("[", "{")) or suffix == ".json":
        from zerosum.formats.json_game import NotJSONError, read_json

        try:
            return read_json(text, hints)
        except NotJSONError:
            if suffix == ".json" or re.match(r"\{\s*[\"']", start):
                raise
    return _from_notation(text, hints, csv_file=suffix == ".csv")


def _from_notation(text: str, hints: Hints, *, csv_file: bool) -> Any:
    if "|" in text and (rule := re.search(r"(?m)^(?=.*\|)(?=.*-)[ \t|:-]+$", text)):
        from zerosum.formats.markdown import read_markdown

        return _from_sheet(read_markdown(text, text.count("\n", 0, rule.start())), hints)
    if "\\begin{" in text or ("&" in text and re.search(r"[\d}$] *\\\\", text)):
        from zerosum.formats.latex import read_latex

        return _from_sheet(read_latex(text), hints)
    bracketed = any(bracket in text for bracket in "[{(")
    if bracketed and (before := re.match(_BEFORE_BRACKETS, text)):
        from zerosum.formats.brackets import read_brackets

        return read_brackets(text[before.end() :], hints)
    return _from_sheet(read_delimited(text, hints, csv_file=csv_file), hints)


def _from_sheet(sheet: Sheet, hints: Hints) -> Any:
    try:
        return read_table(sheet, hints)
    except InputError as error:
        if sheet.corner and sheet.notes:  # the fault may be that another sheet was meant
            error.args = (f"{error}. {sheet.notes[0]}",)
        raise
