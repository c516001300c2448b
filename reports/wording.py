"""Numbers and names as they are written for people, in the current language."""

import math
import tomllib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, BinaryIO

from pauchok.engine.game.terms import UNDO
from pauchok.reports.language import current, gettext, ngettext, number, pgettext

if TYPE_CHECKING:
    from pauchok.engine.game.variants import Game, GameId, Variant
    from pauchok.engine.storage.tables import Legend

GAME_TITLE = "game title"  # the context of these messages in a catalogue


def _percentage(share: float) -> str:
    """Small and large shares keep a second decimal, so that neither looks like 0 or 100."""
    near_an_end = 0 < min(share, 1 - share) < 0.001
    return number(100 * share, 2 if near_an_end else 1)


def percent(share: float) -> str:
    return "–" if math.isnan(share) else gettext("{number}%", number=_percentage(share))


def whole_percent(share: float) -> str:
    """For prose. It keeps decimals only where it would otherwise say none or all."""
    if math.isnan(share) or 0 < min(share, 1 - share) < 0.01:
        return percent(share)
    return gettext("{number}%", number=number(100 * share))


def _no_range() -> str:
    return gettext("too few games for an interval")


def percent_range(low: float, high: float) -> str:
    if not math.isfinite(high - low):
        return _no_range()
    return f"{_percentage(low)}–{percent(high)}"


def signed(value: float, digits: int = 1) -> str:
    if not math.isfinite(value):
        return "–"
    text = number(value, digits)
    return text if text.startswith("−") else f"+{text}"


def points(gap: float) -> str:
    """A difference of two shares, in percentage points."""
    return signed(100 * gap, 2 if 0 < abs(gap) < 0.001 else 1)


def span(low: str, high: str) -> str:
    return gettext("{low} to {high}", low=low, high=high)


def points_range(low: float, high: float) -> str:
    return span(points(low), points(high)) if math.isfinite(high - low) else _no_range()


def counted(count: int, noun: str) -> str:
    """For text that is English only. Elsewhere the whole sentence goes through `ngettext`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rounded_up(count: int) -> int:
    """To two figures."""
    step: int = 10 ** max(len(str(count)) - 2, 0)
    return -(-count // step) * step


def listed(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    return gettext("{others} and {last}", others=", ".join(items[:-1]), last=items[-1])


def player_label(name: str, mode: str) -> str:
    """A person's games with undo are stored under the name `NAME:undo`."""
    if mode != UNDO:
        return name
    return gettext("{player} (with undo)", player=name.removesuffix(f":{UNDO}"))


def title_to_translate(
    file: BinaryIO, *_: object, **__: object
) -> Iterator[tuple[int, str, object, list[str]]]:
    """pybabel's extractor for a shipped game's file."""
    yield 1, "pgettext", (GAME_TITLE, tomllib.load(file)["title"]), []


def variant_title(variant: "Variant") -> str:
    """A title that no catalogue has, such as a user's own, stays as it is."""
    return current().messages.pgettext(GAME_TITLE, variant.title)


def _titled(variant: str, game: "GameId") -> str:
    from pauchok.engine.game.variants import STANDARD

    title = ngettext("{game}, {count} suit", "{game}, {count} suits", game.suits, game=variant)
    return title if game.rules == STANDARD else f"{title} ({game.rules})"


def game_title(game: "Game") -> str:
    return _titled(variant_title(game.variant), game.id)


def title_in(legend: "Legend", game_id: "GameId") -> str:
    """A game that is known only by its id goes by its name."""
    game = legend.game(game_id)
    return game_title(game) if game else _titled(game_id.variant, game_id)


def rank_text(rank: int) -> str:
    """As printed on a card: A, 2 to 10, J, Q and K in English."""
    letters = {
        1: pgettext("ace", "A"),
        11: pgettext("jack", "J"),
        12: pgettext("queen", "Q"),
        13: pgettext("king", "K"),
    }
    return letters.get(rank, str(rank))
