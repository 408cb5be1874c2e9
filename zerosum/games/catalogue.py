"""Every built-in game, by name."""

from typing import Any

from zerosum.games import decisions, matrices, rules, trees
from zerosum.games.entry import Entry

CATALOGUE: dict[str, Entry] = {
    entry.name: entry for kind in (matrices, trees, rules, decisions) for entry in kind.ENTRIES
}
_OTHER_NAMES = {
    "colonel-blotto": "blotto",
    "connect4": "connect-four",
    "kuhn-poker": "kuhn",
    "leduc-poker": "leduc",
    "rps": "rock-paper-scissors",
    "tictactoe": "tic-tac-toe",
}


def built_in(text: str) -> Any | None:
    """The game named `name` or `name:1,2,3`, or None if no game has that name."""
    name, _, arguments = text.strip().partition(":")
    name = name.lower().replace("_", "-")
    entry = CATALOGUE.get(_OTHER_NAMES.get(name, name))
    return entry.build(arguments) if entry else None
