"""The catalogue of built-in payoff matrices."""

from zerosum.games.entry import Entry


def _classic(name: str, story: str) -> Entry:
    return Entry(name, "matrix", f"matrices.classics:{name.replace('-', '_')}", story)


ENTRIES = (
    _classic(
        "matching-pennies",
        "Each shows a coin. The row player wins both if they match, and loses both if not.",
    ),
    _classic("rock-paper-scissors", "Rock blunts scissors, scissors cut paper, paper wraps rock."),
    _classic(
        "weighted-rock-paper-scissors",
        "A win with rock pays double. Surprisingly, it is paper that you should play more.",
    ),
    _classic(
        "rock-paper-scissors-lizard-spock", "Five throws, each of which beats two of the others."
    ),
    _classic(
        "morra",
        "Each shows one or two fingers and guesses the other's. "
        "Whoever alone guesses right wins as much as there are fingers shown.",
    ),
    _classic(
        "bismarck-sea",
        "In 1943 Kenney searches north or south of New Britain for Imamura's convoy. "
        "Payoffs are days of bombing (Haywood, 1954).",
    ),
    _classic(
        "penalty-kicks",
        "Kicker and goalkeeper each pick the kicker's natural side or the other. Payoffs are "
        "the percentages scored in 1,417 professional penalties (Palacios-Huerta, 2003).",
    ),
    _classic(
        "inspection",
        "An inspector can visit one of three sites, and an operator cheats at one of them or "
        "complies. Being caught costs 2; unseen cheating gains 1, 2 or 4.",
    ),
    Entry(
        "blotto",
        "matrix",
        "matrices.blotto:blotto",
        "Two colonels split their troops over fields, and the larger force takes each. "
        "The payoff is fields won less fields lost. Plain blotto is blotto:6,5,3.",
        ("troops", "enemy", "fields"),
    ),
)
