"""The catalogue of built-in rules."""

from zerosum.games.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
