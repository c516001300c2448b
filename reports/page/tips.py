"""What each tip is worth."""

from collections.abc import Callable, Iterator

from pauchok.engine.studies.difficulty.contrasts import Effect, Ranking
from pauchok.engine.studies.difficulty.design import TIP_PLAYERS, UNDO_TIPS, CommonTip
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.page.names import quoted
from pauchok.reports.page.pieces import (
    Finding,
    Section,
    best_sentence,
    gain_sentence,
    gains_picture,
    gains_table,
    in_a_hundred,
)
from pauchok.reports.wording import game_title, listed

_NAMES = {
    CommonTip.TURN_UP: deferred("Turn up face-down cards first"),
    CommonTip.BUILD_IN_SUIT: deferred("Build in one suit"),
    CommonTip.BUILD_RUNS: deferred("Build long runs"),
    CommonTip.WAIT_TO_DEAL: deferred("Do not hurry to deal"),
    CommonTip.EMPTY_COLUMNS: deferred("Empty columns"),
    CommonTip.COLUMNS_FOR_KINGS: deferred("Empty columns for kings"),
    CommonTip.DIG_OUT_LOW_CARDS: deferred("Dig out aces and twos"),
    CommonTip.UNDO_ROUND: deferred("Take a round back (undo)"),
    CommonTip.RESTART: deferred("Restart and follow a solver (undo)"),
}
_WAYS = {
    CommonTip.WAIT_TO_DEAL: deferred("it deals as soon as no single move improves the table"),
    CommonTip.UNDO_ROUND: deferred("the careful player, with three steps back and with none"),
    CommonTip.RESTART: deferred("the careful player, with three restarts and with none"),
}


def tip_name(tip: CommonTip) -> str:
    return gettext(_NAMES[tip])


def tip_in_prose(tip: CommonTip) -> str:
    return gettext("the tip “{name}”", name=tip_name(tip))


def how_taken_away(tip: CommonTip) -> str:
    if tip in _WAYS:
        return gettext(_WAYS[tip])
    return gettext("weights set to zero: {weights}", weights=", ".join(TIP_PLAYERS[tip].zeroed))


def _honest_sentences(ranking: Ranking[CommonTip]) -> Iterator[str]:
    honest = {tip: effect for tip, effect in ranking.effects.items() if tip not in UNDO_TIPS}
    helping = [tip for tip, effect in honest.items() if effect.helps]
    harming = [tip for tip, effect in honest.items() if effect.harms]
    if ranking.best:
        yield best_sentence(tip_in_prose(ranking.best), honest[ranking.best].gain)
    elif len(helping) > 1:
        names = listed([quoted(tip_name(tip)) for tip in helping])
        yield gettext("{tips} help, and none is clearly ahead of all the others.", tips=names)
    elif helping:
        yield gain_sentence(tip_in_prose(helping[0]), honest[helping[0]].gain)
    for tip in harming:
        yield gain_sentence(tip_in_prose(tip), honest[tip].gain)
    if honest and not helping and not harming:
        yield ngettext(
            "On {count} deal, no tip made a clear difference.",
            "On {count} deals, no tip made a clear difference.",
            min(effect.deals for effect in honest.values()),
        )


def _undo_sentence(tip: CommonTip, effect: Effect) -> str:
    if tip is CommonTip.UNDO_ROUND and not effect.helps:
        return gettext("Taking a round back brings no clear gain on these deals.")
    if tip is CommonTip.UNDO_ROUND:
        return ngettext(
            "Taking a round back adds about {count} win in a hundred deals.",
            "Taking a round back adds about {count} wins in a hundred deals.",
            in_a_hundred(effect.gain),
        )
    if not effect.helps:
        return gettext("Restarting with a solver brings no clear gain on these deals.")
    return ngettext(
        "Restarting with a solver adds about {count} win in a hundred deals.",
        "Restarting with a solver adds about {count} wins in a hundred deals.",
        in_a_hundred(effect.gain),
    )


def _findings(
    study: Difficulty, sentences_of: Callable[[Ranking[CommonTip]], Iterator[str]]
) -> list[Finding]:
    return [
        Finding(game_title(game), sentences)
        for game, ranking in study.tips.items()
        if (sentences := list(sentences_of(ranking)))
    ]


def _undo_sentences(ranking: Ranking[CommonTip]) -> Iterator[str]:
    return (
        _undo_sentence(tip, ranking.effects[tip]) for tip in UNDO_TIPS if tip in ranking.effects
    )


def tips(study: Difficulty) -> Section:
    section = Section("tips", gettext("What each tip is worth"))
    if study.tips:
        section.findings = _findings(study, _honest_sentences)
        title = gettext("Wins that a tip adds, in a hundred deals")
        section.pictures["tips"] = gains_picture(title, study.tips, list(CommonTip), tip_name)
        section.tables["tips"] = gains_table(gettext("Tip"), study.tips, tip_name)
        measured = [tip for tip in CommonTip if any(tip in r.effects for r in study.tips.values())]
        section.details["ways"] = {tip_name(tip): how_taken_away(tip) for tip in measured}
        section.details["with_undo"] = _findings(study, _undo_sentences)
    return section
