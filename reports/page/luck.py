"""Luck and skill."""

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.studies.difficulty.luck import DealKind, Kinds, LostGames, Thinking
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import deferred, gettext, ngettext, number
from pauchok.reports.page.names import capitalised, game_heading, player_name
from pauchok.reports.page.pieces import (
    Finding,
    Picture,
    Section,
    Table,
    in_a_hundred,
    share_text,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.luck import plot_budgets, plot_kinds, plot_progress
from pauchok.reports.plots.overview import KeyEntry
from pauchok.reports.plots.sheet import Look
from pauchok.reports.wording import game_title, listed, whole_percent

_KINDS = {
    DealKind.NEARLY_ANYONE_WINS: KeyEntry(
        deferred("Nearly anyone wins"), Look(style.PLAYER_COLOURS["greedy"])
    ),
    DealKind.SOME_PLAYER_WON: KeyEntry(
        deferred("Some player of ours won"), Look(style.PLAYER_COLOURS["expert"])
    ),
    DealKind.NO_PLAYER_WON: KeyEntry(
        deferred("Winnable, but no player of ours won"), Look(style.ALL_KNOWN, "///")
    ),
    DealKind.UNWINNABLE: KeyEntry(deferred("Cannot be won"), Look(style.IMPOSSIBLE)),
    DealKind.UNSETTLED: KeyEntry(deferred("We could not find out"), Look(style.FAINT)),
}


def _kinds_finding(game: Game, kinds: Kinds) -> Finding:
    easy = whole_percent(kinds.share(DealKind.NEARLY_ANYONE_WINS).estimate.value)
    beyond = whole_percent(kinds.share(DealKind.NO_PLAYER_WON).estimate.value)
    sentences = []
    if kinds.counts[DealKind.NEARLY_ANYONE_WINS]:
        sentences.append(gettext("Nearly anyone wins {share} of the deals.", share=easy))
    else:
        sentences.append(gettext("No deal was one that nearly anyone wins."))
    if kinds.counts[DealKind.NO_PLAYER_WON]:
        sentences.append(
            gettext("In {share} there is a win that no player of ours found.", share=beyond)
        )
    return Finding(game_title(game), sentences)


def _add_kinds(section: Section, found: dict[Game, Kinds]) -> None:
    key = {kind: KeyEntry(gettext(label), look) for kind, (label, look) in _KINDS.items()}
    bars, groups = [], []
    for game, kinds in found.items():
        shares = {key[kind]: kinds.share(kind) for kind in DealKind}
        bars.append((game_title(game), {each: s.estimate.value for each, s in shares.items()}))
        rows = [[each.label, share_text(s.estimate), number(s.part)] for each, s in shares.items()]
        groups.append((game_title(game), rows))
    caption = gettext(
        "“Nearly anyone wins” means that a casual player won at least eight tries out of ten."
    )
    if stand_ins := sorted({kinds.stand_in for kinds in found.values() if kinds.stand_in}):
        caption = gettext(
            "Where no casual player was tried, “nearly anyone” stands for the {players}.",
            players=listed([player_name(role) for role in stand_ins]),
        )
    section.findings = [_kinds_finding(game, kinds) for game, kinds in found.items()]
    section.pictures["luck-and-skill"] = Picture(plot_kinds(list(key.values()), bars), caption)
    columns = [gettext("Kind of deal"), gettext("Share"), gettext("Deals")]
    section.tables["kinds"] = Table(columns, groups)


def _add_lost_games(section: Section, found: dict[Game, LostGames]) -> None:
    section.details["lost"] = []
    groups = []
    for game, lost in found.items():
        sentence = gettext(
            "A typical lost game ends with {share} of the work done.",
            share=whole_percent(float(np.median(lost.progress))),
        )
        section.details["lost"].append(Finding(game_title(game), [sentence]))
        means = number(lost.turned_up, 1), number(lost.removed, 1)
        row = [capitalised(player_name(lost.player)), *means, number(len(lost.progress))]
        groups.append((game_title(game), [row]))
    figure = plot_progress([(game_heading(game), lost.progress) for game, lost in found.items()])
    caption = gettext("The further right a bar stands, the nearer those games came to a win.")
    section.pictures["lost-games"] = Picture(figure, caption)
    cards = gettext("Cards turned up"), gettext("Cards removed")
    section.tables["lost"] = Table([gettext("Player"), *cards, gettext("Lost games")], groups)


def _thinking_sentence(thinking: Thinking) -> str:
    if thinking.effect.helps:
        return ngettext(
            "Thinking longest adds about {count} win in a hundred deals.",
            "Thinking longest adds about {count} wins in a hundred deals.",
            in_a_hundred(thinking.effect.gain),
        )
    return gettext("Thinking longer brings no clear gain on these deals.")


def _add_thinking(section: Section, found: dict[Game, Thinking]) -> None:
    section.details["thinking"] = [
        Finding(game_title(game), [_thinking_sentence(each)]) for game, each in found.items()
    ]
    curves, groups = [], []
    for game, (wins, _) in found.items():
        curves.append((game_heading(game), {budget: s.estimate for budget, s in wins.items()}))
        rows = [[number(b), share_text(s.estimate), number(s.total)] for b, s in wins.items()]
        groups.append((game_title(game), rows))
    caption = gettext("The pale band shows how far luck could have moved each dot.")
    section.pictures["budgets"] = Picture(plot_budgets(curves), caption)
    columns = [gettext("Positions"), gettext("Won"), gettext("Deals")]
    section.tables["thinking"] = Table(columns, groups)


def luck(study: Difficulty) -> Section:
    section = Section("luck", gettext("Luck and skill"))
    if study.luck.kinds:
        _add_kinds(section, study.luck.kinds)
    if study.luck.lost_games:
        _add_lost_games(section, study.luck.lost_games)
    if study.luck.thinking:
        _add_thinking(section, study.luck.thinking)
    return section
