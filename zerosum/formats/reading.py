"""Reading a game from text or bytes. Nothing here opens a path."""

import re
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from zerosum.errors import InputError
from zerosum.formats.decoding import decode
from zerosum.formats.delimited import read_delimited
from zerosum.formats.hints import Hints
from zerosum.formats.table import read_table

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_bytes(data: bytes, filename: str = "", **options: Any) -> Any:
    """The game in a file's bytes. `filename` only hints at the format; options are `load`'s."""
    if data.startswith(b"\x93NUMPY"):
        from zerosum.formats.npy import read_npy

        return read_npy(data)
    return read_text(decode(data), filename, **options)


def read_text(text: str, filename: str = "", **options: Any) -> Any:
    """The game in typed or pasted text. `filename` only hints at the format."""
    hints, suffix = Hints(**options), PurePath(filename).suffix.lower()
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    start = text[:200].lstrip()
    if re.match(r"EFG\s+\d", start):
        from zerosum.formats.efg import read_efg

        return read_efg(text)
    if re.match(r"NFG\s+\d", start):
        from zerosum.formats.nfg import read_nfg

        return read_nfg(text)
    if start.startswith(("[", "{")):
        from zerosum.formats.json_game import read_json

        return read_json(text, hints)
    return read_table(read_delimited(text, hints, csv_file=suffix == ".csv"), hints)
