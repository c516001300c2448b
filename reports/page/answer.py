"""The first screen: how often each game is won."""

import itertools
import math
from collections.abc import Iterator

from pauchok.engine.game.terms import PERSON
from pauchok.engine.studies.difficulty.answer import ShortAnswer, Standing
from pauchok.engine.studies.difficulty.design import LADDER, RANDOM
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.page.names import (
    capitalised,
    game_heading,
    game_in_prose,
    player_habit,
    player_name,
    quoted,
    the_player,
)
from pauchok.reports.page.pieces import Picture, Section, Table, share_text
from pauchok.reports.plots import style
from pauchok.reports.plots.overview import KeyEntry, plot_overview
from pauchok.reports.plots.sheet import Look
from pauchok.reports.wording import game_title, listed, whole_percent

_MOST_PLAYERS_DRAWN = 5
_ROUGH_BELOW = 100  # deals
_OWN_COLOURS = (style.OWN_PLAYER, "#F0E442", "#555555", "#882255", "#BBBBBB")


def drawn_players(standings: list[Standing]) -> dict[str, KeyEntry]:
    """The honest players, by role. The random one is drawn only if it is alone."""
    honest = dict.fromkeys(r.role for each in standings for r in each.ladder if r.honest)
    best = {each.best.role for each in standings if each.best}
    roles = [role for role in honest if role != RANDOM or role in best]
    kept = sorted(roles, key=lambda role: (role not in best, role not in LADDER))
    kept = kept[:_MOST_PLAYERS_DRAWN]
    colours = {role: style.PLAYER_COLOURS[role] for role in LADDER if role in kept}
    colours |= zip([r for r in roles if r in kept and r not in colours], _OWN_COLOURS, strict=False)
    return {
        role: KeyEntry(capitalised(player_name(role)), Look(colour))
        for role, colour in colours.items()
    }


def _ceiling_series() -> KeyEntry:
    return KeyEntry(gettext("Proved winnable with every card known"), Look(style.ALL_KNOWN, "///"))


def bars_of(standing: Standing, players: dict[str, KeyEntry]) -> dict[KeyEntry, float]:
    rates = {score.role: score.wins.estimate.value for score in standing.ladder}
    bars = {entry: rates[role] for role, entry in players.items() if role in rates}
    if standing.ceiling:
        bars[_ceiling_series()] = standing.ceiling.estimate.value
    return bars


def _ranking(found: ShortAnswer) -> Iterator[str]:
    scores = {each.game: each.best.wins.estimate.value for each in found.standings if each.best}
    top, bottom = found.easiest[0], found.hardest[0]
    if bottom in found.easiest:
        yield gettext("On these deals we cannot say which game is the hardest.")
        yield gettext("Our players win up to {share} of them.", share=whole_percent(scores[top]))
    elif set(found.easiest) & set(found.hardest):
        yield gettext(
            "{easier} is easier than {harder}, but these deals are too few to rank all the games.",
            easier=game_in_prose(top),
            harder=game_in_prose(bottom),
        )
    else:
        yield ngettext(
            "{games} is the easiest: our players win up to {share} of deals.",
            "{games} are the easiest: our players win up to {share} of deals.",
            len(found.easiest),
            games=listed([game_in_prose(game) for game in found.easiest]),
            share=whole_percent(scores[top]),
        )
        yield ngettext(
            "{games} is the hardest: they win {share} at best.",
            "{games} are the hardest: they win {share} at best.",
            len(found.hardest),
            games=listed([game_in_prose(game) for game in found.hardest]),
            share=whole_percent(scores[found.hardest[-1]]),
        )


def _at_least(share: float) -> str:
    return whole_percent(math.floor(round(100 * share, 6)) / 100)


def best_score_sentence(standing: Standing) -> str:
    assert standing.best
    if not standing.best.wins.part:
        return gettext("No player of ours won a deal of {game}.", game=game_in_prose(standing.game))
    return gettext(
        "In {game}, the {player} wins {share} of deals.",
        game=game_in_prose(standing.game),
        player=player_name(standing.best.role),
        share=whole_percent(standing.best.wins.estimate.value),
    )


def ceiling_sentence(standings: list[Standing]) -> str | None:
    least = min(each.ceiling.estimate.value if each.ceiling else 0 for each in standings)
    if least < 0.01:
        return None
    if len(standings) > 1:
        return gettext(
            "With every card known, {share} of the deals or more can be won in each game.",
            share=_at_least(least),
        )
    return gettext(
        "With every card known, {share} of the deals were proved winnable.", share=_at_least(least)
    )


def _sentences(found: ShortAnswer) -> Iterator[str]:
    scored = [each for each in found.standings if each.best]
    if len(scored) > 1:
        yield from _ranking(found)
    elif scored:
        yield best_score_sentence(scored[0])
    if ceiling := ceiling_sentence(found.standings):
        yield ceiling
    if found.most_losses_were_winnable:
        yield gettext("Most of the lost games could have been won.")
    fewest = min((each.best.wins.total for each in scored if each.best), default=_ROUGH_BELOW)
    if fewest < _ROUGH_BELOW:
        yield ngettext(
            "These figures are rough: some rest on just {count} deal.",
            "These figures are rough: some rest on just {count} deals.",
            fewest,
        )


def _rows(standing: Standing) -> list[list[str]]:
    rows = [
        [
            capitalised(player_name(score.role)),
            share_text(score.wins.estimate),
            number(score.wins.total),
        ]
        for score in standing.ladder
    ]
    for row, score in zip(rows, standing.ladder, strict=True):
        if not score.honest:
            row[0] = gettext("{player} (with undo)", player=row[0])
    if ceiling := standing.ceiling:
        rows.append([_ceiling_series().label, share_text(ceiling.estimate), number(ceiling.deals)])
    return rows


def _unsettled(standings: list[Standing]) -> Iterator[str]:
    for game, _, _, ceiling in standings:
        if ceiling and ceiling.unknown:
            yield ngettext(
                "{game}: for {unknown} of the {count} deal we could not find out.",
                "{game}: for {unknown} of the {count} deals we could not find out.",
                ceiling.deals,
                game=game_title(game),
                unknown=number(ceiling.unknown),
            )


def _people(standings: list[Standing]) -> list[str]:
    scores = (score for standing in standings for score in standing.ladder)
    return list(dict.fromkeys(score.role for score in scores if score.player.kind == PERSON))


def answer(study: Difficulty) -> Section:
    standings = study.answer.standings
    players = drawn_players(standings)
    section = Section("answer", gettext("The short answer"))
    section.details = {
        "sentences": list(map(capitalised, _sentences(study.answer))),
        "players": [
            (the_player(role), player_habit(role)) for role in players if player_habit(role)
        ],
        "people": listed([quoted(name) for name in _people(standings)]),
        "unsettled": list(_unsettled(standings)),
    }
    games = [(game_heading(each.game), bars_of(each, players)) for each in standings]
    drawn = set(itertools.chain.from_iterable(bars for _, bars in games))
    if key := [entry for entry in (*players.values(), _ceiling_series()) if entry in drawn]:
        caption = gettext("How often each player wins each game")
        section.pictures["overview"] = Picture(plot_overview(key, games), caption)
    columns = [gettext("Player"), gettext("Won"), gettext("Deals")]
    groups = [(game_title(each.game), _rows(each)) for each in standings]
    section.tables["ladder"] = Table(columns, groups)
    return section
