"""The catalogue of built-in trees."""

from zerosum.games.entry import Entry

ENTRIES: tuple[Entry, ...] = ()
