"""The catalogue of built-in decisions."""

from zerosum.games.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
