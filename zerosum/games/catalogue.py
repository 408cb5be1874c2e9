"""Every built-in game, by name."""

from typing import Any

from zerosum.games import decisions, matrices, rules, trees
from zerosum.games.entry import Entry

CATALOGUE: dict[str, Entry] = {
    entry.name: entry for kind in (matrices, trees, rules, decisions) for entry in kind.ENTRIES
}


def built_in(text: str) -> Any | None:
    """The game named `name` or `name:1,2,3`, or None if no game has that name."""
    name, _, arguments = text.strip().partition(":")
    entry = CATALOGUE.get(name.lower().replace("_", "-"))
    return entry.build(arguments) if entry else None
