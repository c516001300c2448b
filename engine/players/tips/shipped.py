"""The shipped lists: the best found for each main game, and the advice of its rule sheet."""

import functools
import tomllib
from pathlib import Path

from pauchok.engine.game.variants import Game
from pauchok.engine.search.families import FAMILIES, nearest_family, traits_of
from pauchok.engine.search.tip_lists import Tips, parse_tips
from pauchok.engine.search.weights import DATA

COUNTS = (1, 2, 3, 5, 10)
USUAL_COUNT = 5
BEST, FOLK = ADVICE = ("best", "folk")
LIST_OPTIONS = ("count", "advice")  # the options that choose among these lists
_FOLDER = DATA / "tips"


@functools.cache
def _family(game: Game) -> str:
    return nearest_family(game, [name for name in FAMILIES if (_FOLDER / name).is_dir()])


def has_own_tips(game: Game) -> bool:
    return traits_of(game) == traits_of(FAMILIES[_family(game)])


@functools.cache
def _read(path: Path) -> Tips:
    return parse_tips(tomllib.loads(path.read_text("utf-8"))["tips"])


def shipped_tips(game: Game, count: int = USUAL_COUNT, advice: str = BEST) -> Tips:
    """The longest list of at most `count` tips, of this game or else of the nearest."""
    if advice == FOLK:
        return _read(_FOLDER / f"folk-{FAMILIES[_family(game)].variant.name}.toml")
    longest = max(each for each in COUNTS if each <= count)
    return _read(_FOLDER / _family(game) / f"best-{longest}.toml")
