"""How to play better: lists of tips to learn, and what habits and undo are worth beyond them."""

from collections.abc import Iterator
from typing import Any

from pauchok.engine.game.variants import Game
from pauchok.engine.studies.difficulty.advice import ShippedAdvice
from pauchok.engine.studies.difficulty.contrasts import Ranking
from pauchok.engine.studies.difficulty.design import (
    EXPERT,
    GREEDY,
    PLANNER,
    TIP_PLAYERS,
    CommonTip,
)
from pauchok.engine.studies.difficulty.evidence import PlayerScore
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import deferred, gettext, ngettext
from pauchok.reports.page.names import game_heading
from pauchok.reports.page.pieces import (
    Finding,
    Picture,
    Section,
    Table,
    best_sentence,
    gain_sentence,
    gains_picture,
    gains_table,
    player_trace,
    share_row,
    with_count,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.panels import Panel, Trace, plot_win_rates
from pauchok.reports.tips.sheet import sheet_parts
from pauchok.reports.wording import game_title, whole_percent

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
_RIVALS = (EXPERT, PLANNER, GREEDY)


def tip_name(tip: CommonTip) -> str:
    return gettext(_NAMES[tip])


def tip_in_prose(tip: CommonTip) -> str:
    return gettext("the tip “{name}”", name=tip_name(tip))


def how_taken_away(tip: CommonTip) -> str:
    if tip in _WAYS:
        return gettext(_WAYS[tip])
    return gettext("weights set to zero: {weights}", weights=", ".join(TIP_PLAYERS[tip].zeroed))


def _summary(found: ShippedAdvice) -> str:
    share, length = whole_percent(found.best.win_rate.value), len(found.best.tips)
    ours = ngettext("{count} tip wins {share}.", "{count} tips win {share}.", length, share=share)
    if not found.folk:
        return ours
    usual = gettext(
        "The usual advice wins {share}.", share=whole_percent(found.folk.win_rate.value)
    )
    return f"{ours} {usual}"


def _sheets(game: Game, found: ShippedAdvice) -> dict[str, Any]:
    """The usual advice goes by the words and the closing rules of the sheet above it."""
    best, folk = sheet_parts(found.best), found.folk and sheet_parts(found.folk)
    if folk:
        best["glossary"] = list(dict.fromkeys([*best["glossary"], *folk["glossary"]]))
    return {"title": game_title(game), "summary": _summary(found), "best": best, "folk": folk}


def _rivals(study: Difficulty) -> dict[str, dict[Game, PlayerScore]]:
    """By role."""
    scores = [(each.game, score) for each in study.answer.standings for score in each.ladder]
    return {
        role: own
        for role in _RIVALS
        if (own := {game: score for game, score in scores if score.role == role})
    }


def _lengths_picture(study: Difficulty) -> Picture:
    deals = [len(found.best.deals) for found in study.advice.values()]
    best = Trace(with_count(gettext("Our tips"), deals), style.INK, "o-")
    usual = Trace(with_count(gettext("The usual advice"), deals), style.OWN_PLAYER, "D")
    rivals = {
        player_trace(role, (score.wins for score in own.values())): own
        for role, own in _rivals(study).items()
    }
    panels = []
    for game, found in study.advice.items():
        curves = {best: {length: wins.estimate for length, wins in found.wins.items()}}
        if found.folk:
            curves[usual] = {len(found.folk.tips): found.folk.win_rate}
        levels = {trace: own[game].rate.value for trace, own in rivals.items() if game in own}
        panels.append(Panel(game_heading(game), curves, levels))
    title, across = gettext("Deals won, out of a hundred"), gettext("Number of tips")
    caption = gettext(
        "Each dot is the best list that we found of that length. The pale band shows how far luck "
        "could have moved it. Each game has its own scale."
    )
    return Picture(plot_win_rates(title, across, panels), caption)


def _length_rows(found: ShippedAdvice) -> list[list[str]]:
    return [share_row(ngettext("{count} tip", "{count} tips", n), w) for n, w in found.wins.items()]


def _habit_sentences(ranking: Ranking[CommonTip]) -> Iterator[str]:
    if ranking.best:
        yield best_sentence(tip_in_prose(ranking.best), ranking.effects[ranking.best].gain)
    for tip, effect in ranking.effects.items():
        if effect.harms:
            yield gain_sentence(tip_in_prose(tip), effect.gain)
    if (undo := ranking.effects.get(CommonTip.UNDO_ROUND)) and undo.helps:
        yield gain_sentence(gettext("taking a round back"), undo.gain)


def _add_lists(section: Section, study: Difficulty) -> None:
    section.details["sheets"] = [_sheets(game, found) for game, found in study.advice.items()]
    section.pictures["tip-lists"] = _lengths_picture(study)
    groups = [(game_title(game), _length_rows(each)) for game, each in study.advice.items()]
    section.tables["lists"] = Table([gettext("Our tips"), gettext("Won"), gettext("Deals")], groups)


def _add_habits(section: Section, found: dict[Game, Ranking[CommonTip]]) -> None:
    section.findings = [
        Finding(game_title(game), sentences)
        for game, ranking in found.items()
        if (sentences := list(_habit_sentences(ranking)))
    ]
    title = gettext("Wins that a tip adds, in a hundred deals")
    effects = {game: ranking.effects for game, ranking in found.items()}
    section.pictures["tips"] = gains_picture(title, effects, CommonTip, tip_name)
    section.tables["tips"] = gains_table(gettext("Tip"), effects, tip_name)
    measured = [tip for tip in CommonTip if any(tip in own for own in effects.values())]
    section.details["ways"] = {tip_name(tip): how_taken_away(tip) for tip in measured}


def tips(study: Difficulty) -> Section:
    section = Section("tips", gettext("How to play better"))
    if study.advice:
        _add_lists(section, study)
    if study.tips:
        _add_habits(section, study.tips)
    return section
