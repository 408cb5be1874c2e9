"""The small games of the textbooks. Their stories are in the catalogue."""

from itertools import product

from zerosum.matrix.game import MatrixGame

_THROWS = ("Rock", "Paper", "Scissors")


def matching_pennies() -> MatrixGame:
    sides = ("Heads", "Tails")
    return MatrixGame([[1, -1], [-1, 1]], sides, sides, title="Matching pennies")


def rock_paper_scissors() -> MatrixGame:
    payoffs = [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]
    return MatrixGame(payoffs, _THROWS, _THROWS, title="Rock, paper, scissors")


def weighted_rock_paper_scissors() -> MatrixGame:
    payoffs = [[0, -1, 2], [1, 0, -1], [-2, 1, 0]]
    return MatrixGame(payoffs, _THROWS, _THROWS, title="Weighted rock, paper, scissors")


def rock_paper_scissors_lizard_spock() -> MatrixGame:
    beats = {
        "Rock": ("Scissors", "Lizard"),
        "Paper": ("Rock", "Spock"),
        "Scissors": ("Paper", "Lizard"),
        "Lizard": ("Paper", "Spock"),
        "Spock": ("Rock", "Scissors"),
    }
    payoffs = [[(them in beats[us]) - (us in beats[them]) for them in beats] for us in beats]
    return MatrixGame(payoffs, beats, beats, title="Rock, paper, scissors, lizard, Spock")


def morra() -> MatrixGame:
    plays = list(product((1, 2), repeat=2))
    payoffs = [
        [
            (show + other) * ((guess == other) - (their_guess == show))
            for other, their_guess in plays
        ]
        for show, guess in plays
    ]
    names = [f"Show {show}, guess {guess}" for show, guess in plays]
    return MatrixGame(payoffs, names, names, title="Two-finger Morra")


def bismarck_sea() -> MatrixGame:
    return MatrixGame(
        [[2, 2], [1, 3]],
        ("Search north", "Search south"),
        ("Sail north", "Sail south"),
        title="The Battle of the Bismarck Sea",
    )


def penalty_kicks() -> MatrixGame:
    return MatrixGame(
        [[58.30, 94.97], [92.91, 69.92]],
        ("Kick other side", "Kick natural side"),
        ("Dive other side", "Dive natural side"),
        title="Penalty kicks",
        total=100,
    )


def inspection() -> MatrixGame:
    fine, gains = 2, {"depot": 1, "plant": 2, "port": 4}
    payoffs = [
        [fine if visited == site else -gain for site, gain in gains.items()] + [0]
        for visited in gains
    ]
    return MatrixGame(
        payoffs,
        [f"Visit {site}" for site in gains],
        [*(f"Cheat at {site}" for site in gains), "Comply"],
        title="An inspection game",
    )
