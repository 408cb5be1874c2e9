"""How long work reports on itself. The library never prints."""

from collections.abc import Callable

Progress = Callable[[str], None]
"""Called now and then with one line that says what is happening. It may raise to stop the work."""


def silent(message: str) -> None:
    """The callback that ignores every report."""
