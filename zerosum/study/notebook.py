"""How games and results look in a notebook."""

from zerosum.study.steps import Rendered


def to_html(shown: object) -> str | None:
    """HTML for a notebook, or None for a type that has no picture."""
    return shown._repr_html_() if isinstance(shown, Rendered) else None
