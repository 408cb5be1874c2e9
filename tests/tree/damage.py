"""Small accidents to a file in one of Gambit's formats."""

from hypothesis import strategies as st

_PIECES = ["", " ", '"', "{", "}", "\\", " 0 ", " 1 ", " 2 ", "-", "/", "e", "²", "9" * 5000, " t "]


@st.composite
def damaged(draw, text):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.randoms(use_true_random=True)).randrange(len(text) + 1)
        end = start + draw(st.sampled_from([0, 1, 1, 3, 12]))
        text = text[:start] + draw(st.sampled_from(_PIECES)) + text[end:]
    return text
