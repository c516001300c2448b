"""Luck and skill."""

import numpy as np

from pauchok.engine.game.variants import Game
from pauchok.engine.studies.difficulty.design import GREEDY, PLANNER
from pauchok.engine.studies.difficulty.luck import DealKind, Kinds, LostGames, Thinking
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import deferred, gettext, ngettext, number
from pauchok.reports.page.names import capitalised, game_heading, player_name
from pauchok.reports.page.pieces import (
    Finding,
    Picture,
    Section,
    Table,
    gain_sentence,
    player_trace,
    share_row,
    share_text,
    with_count,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.overview import KeyEntry, plot_kinds
from pauchok.reports.plots.panels import Panel, Trace, plot_histograms, plot_win_rates
from pauchok.reports.plots.sheet import Look
from pauchok.reports.wording import game_title, whole_percent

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
_KIND_SENTENCES = {
    DealKind.NEARLY_ANYONE_WINS: deferred("Nearly anyone wins {share} of them."),
    DealKind.NO_PLAYER_WON: deferred("In {share} there is a win that no player of ours found."),
    DealKind.UNWINNABLE: deferred("In {share} there is no win at all."),
}


def _kinds_finding(game: Game, kinds: Kinds) -> Finding:
    deals = sum(kinds.counts.values())
    sentences = [ngettext("We sorted {count} deal.", "We sorted {count} deals.", deals)]
    for kind, sentence in _KIND_SENTENCES.items():
        if kinds.counts[kind]:
            sentences.append(gettext(sentence, share=whole_percent(kinds.counts[kind] / deals)))
        elif kind is DealKind.NEARLY_ANYONE_WINS:
            sentences.append(gettext("Not one is a deal that nearly anyone wins."))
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
        "“Nearly anyone wins” means that a weak player won at least eight tries out of ten."
    )
    if any(kinds.by_greedy for kinds in found.values()):
        caption += " " + gettext("Where it was not tried, it means that the hasty player won.")
    section.findings = [_kinds_finding(game, kinds) for game, kinds in found.items()]
    note = style.deal_count([kinds.share().total for kinds in found.values()])
    section.pictures["luck-and-skill"] = Picture(
        plot_kinds(list(key.values()), bars), caption, note
    )
    columns = [gettext("Kind of deal"), gettext("Share"), gettext("Deals")]
    section.tables["kinds"] = Table(columns, groups)


def _add_lost_games(section: Section, found: dict[Game, LostGames]) -> None:
    section.details["lost"] = []
    groups = []
    for game, lost in found.items():
        sentence = ngettext(
            "The {player} lost {count} game, with {share} of the work done.",
            "The {player} lost {count} games, typically with {share} of the work done.",
            len(lost.progress),
            player=player_name(lost.player),
            share=whole_percent(float(np.median(lost.progress))),
        )
        section.details["lost"].append(Finding(game_title(game), [capitalised(sentence)]))
        means = number(lost.turned_up, 1), number(lost.removed, 1)
        row = [capitalised(player_name(lost.player)), *means, number(len(lost.progress))]
        groups.append((game_title(game), [row]))
    figure = plot_histograms(
        gettext("Lost games, out of a hundred"),
        gettext("Work done, %"),
        [(game_heading(game), lost.progress) for game, lost in found.items()],
    )
    caption = gettext("The further right a bar stands, the nearer those games came to a win.")
    note = style.deal_count([len(lost.progress) for lost in found.values()])
    section.pictures["lost-games"] = Picture(figure, caption, note)
    cards = gettext("Cards turned up"), gettext("Cards removed")
    section.tables["lost"] = Table([gettext("Player"), *cards, gettext("Lost games")], groups)


def _thinking_sentences(thinking: Thinking) -> list[str]:
    start = ngettext(
        "The hasty player won {share} of {count} deal.",
        "The hasty player won {share} of {count} deals.",
        thinking.greedy.total,
        share=whole_percent(thinking.greedy.estimate.value),
    )
    if not thinking.effect.helps:
        return [start, gettext("Thinking ahead brings no clear gain on these deals.")]
    return [start, gain_sentence(gettext("thinking ahead"), thinking.effect.gain)]


def _add_thinking(section: Section, found: dict[Game, Thinking]) -> None:
    section.details["thinking"] = [
        Finding(game_title(game), _thinking_sentences(each)) for game, each in found.items()
    ]
    label = with_count(
        capitalised(player_name(PLANNER)), [each.greedy.total for each in found.values()]
    )
    careful = Trace(label, style.PLAYER_COLOURS[PLANNER], "o-")
    hasty = player_trace(GREEDY, [each.greedy for each in found.values()])
    panels, groups = [], []
    for game, (wins, greedy, _) in found.items():
        curve = {budget: share.estimate for budget, share in wins.items()}
        panels.append(Panel(game_heading(game), {careful: curve}, {hasty: greedy.estimate.value}))
        named = {capitalised(player_name(GREEDY)): greedy} | {number(b): s for b, s in wins.items()}
        groups.append((game_title(game), [share_row(*each) for each in named.items()]))
    caption = gettext(
        "The pale band shows how far luck could have moved each dot. With very few positions the "
        "careful player cannot even look at every move, and may do worse than the hasty one. "
        "Each game has its own scale."
    )
    title, across = gettext("Deals won, out of a hundred"), gettext("Positions for a decision")
    section.pictures["budgets"] = Picture(plot_win_rates(title, across, panels), caption)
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
