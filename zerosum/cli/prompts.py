"""Reading a player's replies. The end of input is a way to leave, like `quit`."""

import sys

import click

from zerosum.cli.output import note, printable, say
from zerosum.errors import InputError
from zerosum.search.position import find_move

_SHORT_FORMS = {"q": "quit", "exit": "quit", "h": "hint", "u": "undo", "?": "help"}


class LeftError(Exception):
    """The player has typed `quit`, or the input has ended."""


def interactive() -> bool:
    return sys.stdin.isatty()


def read_line(prompt: str) -> str:
    click.echo(printable(prompt), nl=False)
    line = sys.stdin.buffer.readline().decode(errors="replace")
    if not line or not interactive():
        say(line.strip())  # as a terminal would have shown it
    if not line:
        raise LeftError
    return line.strip()


def ask(
    prompt: str, moves: tuple[str, ...], commands: tuple[str, ...], numbered: bool = False
) -> int | str:
    """The place of the move chosen, or a command. It asks again until it gets one of them.

    With `numbered`, a move may also be given by its place, from 1.
    """
    while True:
        typed = read_line(prompt)
        word = _SHORT_FORMS.get(typed.lower(), typed.lower())
        try:
            return find_move(typed, moves)
        except InputError as error:
            mistake = str(error)
        if word == "quit":
            raise LeftError
        if word in commands:
            return word
        places = [str(place) for place in range(1, len(moves) + 1)] if numbered else []
        if typed in places and not any(move.isdecimal() for move in moves):
            return places.index(typed)
        if typed and word != "help":
            note(f"{mistake}.")
        else:
            say(f"Type a move ({', '.join(moves)}), or {', '.join(commands)} or quit.")


def choose(question: str, answers: tuple[str, ...], default: str) -> str:
    """One of the answers, or its first letters; the default when nobody is there to ask."""
    while interactive():
        typed = read_line(f"{question} ({', '.join(answers)}) [{default}]: ").lower()
        if typed in ("q", "quit"):
            raise LeftError
        if not typed:
            break
        if fitting := [answer for answer in answers if answer.startswith(typed)]:
            return fitting[0]
    return default
