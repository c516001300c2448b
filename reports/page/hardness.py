"""What makes a deal hard."""

from collections.abc import Iterator

from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.studies.difficulty.hardness import Feature, Hardness
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.page.names import game_in_prose, player_name
from pauchok.reports.page.pieces import (
    Finding,
    Section,
    Table,
    gain_columns,
    gain_rows,
    gains_picture,
    in_a_hundred,
    share_row,
)
from pauchok.reports.wording import game_title, listed

_NAMES = {
    Feature.MOVES: deferred("A top card that can move"),
    Feature.MOVES_IN_SUIT: deferred("A top card that can move in suit"),
    Feature.EXPOSED_KINGS: deferred("A king on top of a column"),
    Feature.EXPOSED_ACES: deferred("An ace on top of a column"),
    Feature.BURIED_KINGS: deferred("A king in the middle of a column"),
    Feature.DEEP_LOW_CARDS: deferred("An ace or two under three cards or more"),
    Feature.CARDS_OVER_PARENTS: deferred("A card somewhere over the next higher"),
    Feature.KINGS_IN_STOCK: deferred("A king in the stock"),
}


def _name(feature: Feature) -> str:
    return gettext(_NAMES[feature])


def _effect_sentence(feature: Feature, effect: Estimate) -> str:
    if effect.value > 0:
        return ngettext(
            "{feature} helps: each one adds about {count} win in a hundred deals.",
            "{feature} helps: each one adds about {count} wins in a hundred deals.",
            in_a_hundred(effect),
            feature=_name(feature),
        )
    return ngettext(
        "{feature} hurts: each one costs about {count} win in a hundred deals.",
        "{feature} hurts: each one costs about {count} wins in a hundred deals.",
        in_a_hundred(effect),
        feature=_name(feature),
    )


def _sentences(found: Hardness) -> Iterator[str]:
    if clear := {each: effect.gain for each, effect in found.effects.items() if effect.clear}:
        feature = max(clear, key=lambda each: abs(clear[each].value))
        yield _effect_sentence(feature, clear[feature])
    else:
        yield gettext("On these deals, no single feature of the opening made a clear difference.")
    if found.told_apart:
        yield ngettext(
            "The most promising quarter of the openings gives about {count} more win in a hundred "
            "deals than the least promising.",
            "The most promising quarter of the openings gives about {count} more wins in a hundred "
            "deals than the least promising.",
            in_a_hundred(found.spread),
        )
    else:
        yield gettext("These features did not tell easy deals from hard ones.")


def _rows(found: Hardness) -> list[list[str]]:
    quarters = {
        gettext("Won, of the most promising quarter"): found.easiest,
        gettext("Won, of the least promising quarter"): found.hardest,
    }
    return gain_rows(found.effects, _name) + [share_row(*each) for each in quarters.items()]


def hardness(study: Difficulty) -> Section:
    section = Section("hardness", gettext("What makes a deal hard"))
    skipped = [game_in_prose(game) for game in study.games if game not in study.hardness]
    section.details["skipped"] = listed(skipped)
    if not study.hardness:
        return section
    groups = []
    for game, found in study.hardness.items():
        section.findings.append(Finding(game_title(game), list(_sentences(found))))
        groups.append((f"{game_title(game)} ({player_name(found.player)})", _rows(found)))
    title = gettext("Wins that each one adds, in a hundred deals")
    effects = {game: found.effects for game, found in study.hardness.items()}
    section.pictures["hardness"] = gains_picture(title, effects, Feature, _name)
    section.tables["hardness"] = Table(gain_columns(gettext("In the opening")), groups)
    return section
