"""The shipped lists: the best found for some games, and their usual advice."""

import functools
import tomllib
from pathlib import Path

from pauchok.engine.game.variants import Game
from pauchok.engine.search.families import FAMILIES, families_by_nearness, traits_of
from pauchok.engine.search.tip_lists import NOT, Term, Tip, Tips, parse_tips, why_never
from pauchok.engine.search.weights import DATA

COUNTS = (1, 2, 3, 5, 10)
USUAL_COUNT = 5
BEST, FOLK = ADVICE = ("best", "folk")
LIST_OPTIONS = ("count", "advice")  # the options that choose among these lists
_FOLDER = DATA / "tips"


@functools.cache
def _families(game: Game) -> list[str]:
    """Those with lists, the nearest first. Lists with a waste and lists without are kept apart."""
    has_waste = traits_of(game).has_waste
    alike = (name for name, other in FAMILIES.items() if traits_of(other).has_waste == has_waste)
    return families_by_nearness(game, [name for name in alike if (_FOLDER / name).is_dir()])


def has_own_tips(game: Game) -> bool:
    return traits_of(game) == traits_of(FAMILIES[_families(game)[0]])


@functools.cache
def _read(path: Path) -> Tips:
    return parse_tips(tomllib.loads(path.read_text("utf-8"))["tips"])


def _without_returns(tip: Tip) -> Tip:
    if why_never(Tip((*tip.conditions, Term("from_foundation"))), []):
        return tip
    return tip._replace(conditions=(*tip.conditions, Term("from_foundation", NOT)))


def _lent(path: Path, family: str, game: Game) -> Tips:
    """A list that was written for a game in which no card comes back should take none back."""
    if game.rules.cards_return and not FAMILIES[family].rules.cards_return:
        return tuple(map(_without_returns, _read(path)))
    return _read(path)


def _best(family: str, count: int, game: Game) -> Tips:
    """There is no file for a count at which no further tip paid."""
    paths = (_FOLDER / family / f"best-{length}.toml" for length in range(count, 0, -1))
    return _lent(next(filter(Path.exists, paths)), family, game)


def shipped_tips(game: Game, count: int = USUAL_COUNT, advice: str = BEST) -> Tips:
    """The longest list of at most `count` tips, of this game or else of the nearest."""
    family = _families(game)[0]
    if advice == BEST:
        return _best(family, count, game)
    family = "klondike" if traits_of(game).has_waste else family
    return _lent(_FOLDER / f"folk-{FAMILIES[family].variant.name}.toml", family, game)


def lists_to_try(game: Game, count: int) -> list[Tips]:
    """For a game with none of its own: the longest first, and of those the nearest game's."""
    lengths = [length for length in reversed(COUNTS) if length <= count]
    return [_best(family, length, game) for length in lengths for family in _families(game)]
