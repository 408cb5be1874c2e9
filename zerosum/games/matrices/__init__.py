"""The catalogue of built-in matrices."""

from zerosum.games.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
