"""Small poker games. An information set is named by the player's card and what followed."""

from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from zerosum.tree.model import GameTree
from zerosum.tree.nodes import chance_node, max_node, min_node

_RANKS = "JQK"


def bluffing() -> GameTree:
    """Each stakes 1. MAX sees a card, and shows it or bets 1 more; MIN folds or calls."""

    def hand(card: str, wins: int) -> tuple[str, object]:
        reply = min_node({"fold": 1, "call": 2 * wins}, infoset="facing a bet")
        return "1/2", max_node({"check": wins, "bet": reply}, infoset=f"{card} card")

    root = chance_node({"high": hand("high", 1), "low": hand("low", -1)})
    return GameTree(root, title="One-card bluffing")


def kuhn() -> GameTree:
    """Each stakes 1 and gets one of three cards; either may bet 1 more."""

    def hand(mine: str, yours: str) -> object:
        wins = 1 if _RANKS.index(mine) > _RANKS.index(yours) else -1
        last = max_node({"fold": -1, "call": 2 * wins}, infoset=f"{mine} check bet")
        checked = min_node({"check": wins, "bet": last}, infoset=f"{yours} check")
        bet = min_node({"fold": 1, "call": 2 * wins}, infoset=f"{yours} bet")
        return max_node({"check": checked, "bet": bet}, infoset=mine)

    deals = {a + b: (Fraction(1, 6), hand(a, b)) for a, b in permutations(_RANKS, 2)}
    return GameTree(chance_node(deals), title="Kuhn poker")


_DECK = tuple(rank + suit for rank in _RANKS for suit in "sh")
_BETS_IN_A_ROUND = 2


class _Hand(NamedTuple):
    cards: tuple[str, ...] = ()
    """MAX's card, MIN's card and the table's, as far as they have been dealt."""
    history: tuple[str, ...] = ()
    """What both players have seen."""
    round: tuple[str, ...] = ()
    stakes: tuple[int, int] = (1, 1)


def leduc() -> GameTree:
    """Two rounds with up to two bets each, of 2 and then of 4. A pair with the table wins."""
    return GameTree(_Hand(), expand=_expand_leduc, title="Leduc poker")


def _expand_leduc(hand: _Hand) -> object:
    player = len(hand.round) % 2
    if hand.round[-1:] == ("fold",):
        return hand.stakes[1] if player == 0 else -hand.stakes[0]
    round_over = hand.round[-1:] == ("call",) or hand.round == ("check", "check")
    if round_over and len(hand.cards) == 3:
        mine, yours = ((c[0] == hand.cards[2][0], _RANKS.index(c[0])) for c in hand.cards[:2])
        return hand.stakes[0] * ((mine > yours) - (mine < yours))
    if round_over or len(hand.cards) < 2:
        return _deal(hand, face_up=round_over)
    level = max(hand.stakes)
    raised = level + (4 if len(hand.cards) == 3 else 2)
    bets = sum(move in ("bet", "raise") for move in hand.round)
    options = {"fold": min(hand.stakes), "call": level} if bets else {"check": level, "bet": raised}
    if 0 < bets < _BETS_IN_A_ROUND:
        options["raise"] = raised
    moves = {
        move: _Hand(
            hand.cards,
            (*hand.history, move),
            (*hand.round, move),
            (hand.stakes[0], stake) if player else (stake, hand.stakes[1]),
        )
        for move, stake in options.items()
    }
    infoset = " ".join([hand.cards[player], *hand.history])
    return (min_node if player else max_node)(moves, infoset=infoset)


def _deal(hand: _Hand, face_up: bool) -> object:
    def after(card: str) -> _Hand:
        history = (*hand.history, card) if face_up else hand.history
        return _Hand((*hand.cards, card), history, (), hand.stakes)

    left = [card for card in _DECK if card not in hand.cards]
    return chance_node({card: (Fraction(1, len(left)), after(card)) for card in left})
