"""Connect Four's board as the bits of an integer: 7 bits a column, the top one always empty.

These functions run as Python for the rules, and are compiled as they stand for the solver.
"""

COLUMNS, ROWS = 7, 6
CELLS = COLUMNS * ROWS
STRIDE = ROWS + 1
BOTTOM = sum(1 << column * STRIDE for column in range(COLUMNS))
COLUMN = (1 << ROWS) - 1
BOARD = BOTTOM * COLUMN
CENTRE_FIRST = (3, 2, 4, 1, 5, 0, 6)


def has_four(stones: int) -> bool:
    found = 0
    for step in (1, STRIDE - 1, STRIDE, STRIDE + 1):
        pairs = stones & stones >> step
        found |= pairs & pairs >> 2 * step
    return found != 0


def threats(stones: int, filled: int) -> int:
    """The empty cells that would give these stones four in a row."""
    cells = stones << 1 & stones << 2 & stones << 3
    for step in (STRIDE - 1, STRIDE, STRIDE + 1):
        before, after = stones << step, stones >> step
        cells |= before & stones << 2 * step & (stones << 3 * step | after)
        cells |= after & stones >> 2 * step & (stones >> 3 * step | before)
    return cells & (BOARD ^ filled)


def mirrored(bits: int) -> int:
    image = 0
    for column in range(COLUMNS):
        image |= (bits >> column * STRIDE & (1 << STRIDE) - 1) << (COLUMNS - 1 - column) * STRIDE
    return image
