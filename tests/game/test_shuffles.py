import random

import pytest

import pauchok
from pauchok.engine.game.decks import dealing_order_text

RANKS = "A23456789TJQK"


def by_pythons_twister(number, decks):
    cards = [rank + suit for suit in "CSHD" for rank in RANKS] * decks
    generator = random.Random(number)
    for place in range(len(cards) - 1, 0, -1):
        other = int(generator.random() * (place + 1))
        cards[place], cards[other] = cards[other], cards[place]
    return " ".join(reversed(cards))


@pytest.mark.parametrize("number", [32_000, 10**9 + 1, 2**32 - 1, 2**32, 2**64 - 1, 2**64, 10**20])
@pytest.mark.parametrize(("variant", "decks"), [("spiderette", 1), ("spider", 2)])
def test_high_deals_are_shuffled_by_pythons_twister(number, variant, decks):
    dealt = dealing_order_text(pauchok.Position.deal(number, variant, 4))
    assert dealt == by_pythons_twister(number, decks)


def test_deal_one_is_the_layout_of_the_congruential_shuffle():
    lines = str(pauchok.Position.deal(1, suits=4)).splitlines()
    assert lines[:3] == ["AS", "<JD> AH", "<2D> <7C> 3C"]
    assert lines[-1].startswith("stock: 4H AC 4D 7S 3S TD 4S TH 8H 2C JH 7D")
