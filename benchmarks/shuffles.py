"""Shuffles as sites really write them, and how well `shuffler` tells them from a fair one.

Each shuffle gives so many decks of the cards 0 to 51.
"""

import functools
import random

import numpy as np

from pauchok.engine.game.cards import counted_suit, make_card
from pauchok.engine.game.deals import OwnDeals
from pauchok.engine.statistics.intervals import wilson
from pauchok.engine.studies.shuffler import Verdict, audit

CARDS = 52


def _new(count):
    return np.tile(np.arange(CARDS), (count, 1))


def _swapping(count, places, partner):
    decks, each = _new(count), np.arange(count)
    for place in places:
        other = partner(place)
        decks[each, place], decks[each, other] = decks[each, other], decks[each, place]
    return decks


def fair(rng, count):
    return rng.permuted(_new(count), axis=1)


def any_place(rng, count):
    return _swapping(count, range(CARDS), lambda _: rng.integers(CARDS, size=count))


def sattolo(rng, count):
    return _swapping(count, range(CARDS - 1, 0, -1), lambda place: rng.integers(place, size=count))


def random_comparator(rng, count):
    coin = random.Random(int(rng.integers(2**32))).random
    key = functools.cmp_to_key(lambda *_: coin() - 0.5)
    return np.array([sorted(range(CARDS), key=key) for _ in range(count)])


def riffles(rng, count, times=4):
    """Gilbert, Shannon and Reeds's model: so many riffles are one cut into 2^times packets."""
    packets = rng.integers(2**times, size=(count, CARDS))
    return packets.argsort(axis=1, kind="stable").argsort(axis=1)


def riffles_and_a_cut(rng, count):
    places = (np.arange(CARDS) + rng.integers(CARDS, size=(count, 1))) % CARDS
    return np.take_along_axis(riffles(rng, count), places, axis=1)


def short_seed(rng, count, bits=16):
    return fair(rng, 2**bits)[rng.integers(2**bits, size=count)]


def as_deals(decks, suits=4):
    cards = [make_card(card % 13 + 1, counted_suit(card // 13 % 4, suits)) for card in range(104)]
    return OwnDeals(list(map(str, range(len(decks)))), np.array(cards, np.uint8)[decks])


def _accusations(shuffle, deals, files):
    rng = np.random.default_rng(0)
    return sum(audit(as_deals(shuffle(rng, deals))).verdict is Verdict.FAULTY for _ in range(files))


def audits(settings):
    """How often `shuffler` calls each shuffle faulty."""
    for shuffle in (any_place, sattolo, random_comparator, riffles, short_seed):
        caught = [f"{_accusations(shuffle, deals, 20)} at {deals:,}" for deals in (1000, 10_000)]
        print(f"  {shuffle.__name__}, of 20 files: {', '.join(caught)} deals", flush=True)
    for deals, files in ((1000, 1000), (10_000, 500)):
        share, low, high = wilson(_accusations(fair, deals, files), files)
        print(f"  fair, {files:,} files of {deals:,} deals: {share:.1%} ({low:.1%}–{high:.1%})")
