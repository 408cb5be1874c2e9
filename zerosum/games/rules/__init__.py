"""The catalogue of built-in rules."""

from zerosum.games.entry import Entry

ENTRIES: tuple[Entry, ...] = (
    Entry(
        "tic-tac-toe",
        "rules",
        "rules.mnk:tic_tac_toe",
        "Three in a row on a 3×3 board; best play draws.",
    ),
    Entry(
        "mnk",
        "rules",
        "rules.mnk:MNK",
        "K in a row on a board of any size.",
        ("rows", "columns", "k"),
    ),
    Entry(
        "nim",
        "rules",
        "rules.nim:Nim",
        "Take objects from one heap; who takes the last one wins.",
    ),
    Entry(
        "dice-race",
        "rules",
        "rules.dice_race:DiceRace",
        "Backgammon in miniature: race two checkers home, and hit one on the way.",
        ("points", "faces"),
    ),
    Entry(
        "connect-four",
        "rules",
        "rules.connect_four:ConnectFour",
        "Four in a row on 7×6, with an exact solver.",
    ),
)
