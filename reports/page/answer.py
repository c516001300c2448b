"""The first screen: how often each game is won."""

import math
from collections.abc import Iterator

from pauchok.engine.game.variants import Game
from pauchok.engine.storage.populations import FAIR
from pauchok.engine.studies.difficulty.answer import ShortAnswer, Standing
from pauchok.engine.studies.difficulty.design import LADDER, RANDOM
from pauchok.engine.studies.difficulty.evidence import PlayerScore, VerdictCounts
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.page.names import (
    capitalised,
    game_heading,
    game_in_prose,
    introductions,
    model_note,
    player_name,
    population_name,
    score_name,
    score_notes,
)
from pauchok.reports.page.pieces import (
    Picture,
    Section,
    Table,
    share_row,
    share_text,
    winnable_sentence,
    with_count,
)
from pauchok.reports.plots import style
from pauchok.reports.plots.overview import KeyEntry, plot_overview
from pauchok.reports.plots.sheet import Look
from pauchok.reports.text import population_title
from pauchok.reports.wording import game_title, listed, whole_percent

_MOST_PLAYERS_DRAWN = 6
_ROUGH_BELOW = 100  # deals
_OWN_COLOURS = (style.OWN_PLAYER, "#F0E442", "#555555", "#999933", "#BBBBBB")


def _drawn_colours(standings: list[Standing]) -> dict[str, str]:
    """Of the honest players, by role. The random one is drawn only if it is alone."""
    honest = dict.fromkeys(r.role for each in standings for r in each.ladder if r.honest)
    best = {each.best.role for each in standings if each.best}
    roles = [role for role in honest if role != RANDOM or role in best]
    kept = sorted(roles, key=lambda role: (role not in best, role not in LADDER))
    kept = kept[:_MOST_PLAYERS_DRAWN]
    colours = {role: style.PLAYER_COLOURS[role] for role in LADDER if role in kept}
    others = [role for role in roles if role in kept and role not in colours]
    return colours | dict(zip(others, _OWN_COLOURS, strict=False))


def _winnable_label() -> str:
    return gettext("Proved winnable, when every card is known")


def bars_by_key(standings: list[Standing]) -> dict[KeyEntry, dict[Game, float]]:
    """Each entry of the key says on how many deals its bars rest."""
    bars = {}
    for role, colour in _drawn_colours(standings).items():
        own = {e.game: s for e in standings for s in e.ladder if s.honest and s.role == role}
        scores = list(own.values())
        label = with_count(score_name(scores[0]), [score.wins.total for score in scores])
        bars[KeyEntry(label, Look(colour))] = {g: s.rate.value for g, s in own.items()}
    if solved := {each.game: each.solved for each in standings if each.solved}:
        label = with_count(_winnable_label(), [counts.deals for counts in solved.values()])
        entry = KeyEntry(label, Look(style.ALL_KNOWN, "///"))
        bars[entry] = {game: counts.estimate.value for game, counts in solved.items()}
    return bars


def _ranking(found: ShortAnswer) -> Iterator[str]:
    scores = {each.game: each.best.rate.value for each in found.standings if each.best}
    top, bottom = found.easiest[0], found.hardest[0]
    if bottom in found.easiest:
        yield gettext("On these deals we cannot say which game is the hardest.")
        yield gettext(
            "At best, our players win {share} of a game’s deals.", share=whole_percent(scores[top])
        )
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


def _score_sentence(game: Game, best: PlayerScore) -> str:
    names = {"game": game_in_prose(game), "player": player_name(best.role)}
    if not best.wins.part:
        return ngettext(
            "In {game}, the {player} played {count} deal and did not win.",
            "In {game}, the {player} played {count} deals and won none.",
            best.wins.total,
            **names,
        )
    if best.adjusted:
        return ngettext(
            "In {game}, the {player} can expect to win {share}, judging by {count} deal.",
            "In {game}, the {player} can expect to win {share}, judging by {count} deals.",
            best.wins.total,
            share=whole_percent(best.rate.value),
            **names,
        )
    return ngettext(
        "In {game}, the {player} won {share} of {count} deal.",
        "In {game}, the {player} won {share} of {count} deals.",
        best.wins.total,
        share=whole_percent(best.wins.estimate.value),
        **names,
    )


def _solver_sentences(game: Game, solved: VerdictCounts) -> Iterator[str]:
    if solved.winnable:
        yield winnable_sentence(solved.estimate, solved.deals)
        return
    yield ngettext(
        "Even with every card known, the solver found no win in {count} deal of {game}.",
        "Even with every card known, the solver found no win in {count} deals of {game}.",
        solved.deals,
        game=game_in_prose(game),
    )
    if not solved.unknown:
        yield gettext("It proved that none of them can be won.")
    elif solved.unwinnable:
        yield gettext(
            "It proved that {proved} of them cannot be won, and could not settle the rest.",
            proved=number(solved.unwinnable),
        )
    else:
        yield gettext("Nor could it prove that any of them cannot be won.")


def game_sentences(standing: Standing) -> Iterator[str]:
    """All that is known of how often one game is won."""
    game, _, ladder, best, solved = standing
    if best:
        yield _score_sentence(game, best)
    else:
        for score in ladder:
            yield ngettext(
                "{player}: {wins} won out of {count} game of {game}.",
                "{player}: {wins} won out of {count} games of {game}.",
                score.wins.total,
                player=score_name(score),
                wins=number(score.wins.part),
                game=game_in_prose(game),
            )
    if solved:
        yield from _solver_sentences(game, solved)
    elif not any(score.wins.part for score in ladder):
        yield gettext("The solver has not tried these deals, so we cannot say if any can be won.")


def population_sentence(population: str) -> str:
    if population == FAIR:
        return gettext("The deals were fairly shuffled.")
    return gettext(
        "These figures hold only for the {deals}. Fair shuffles may be easier or harder.",
        deals=population_title(population),
    )


def _side_by_side(found: ShortAnswer) -> Iterator[str]:
    yield from _ranking(found)
    for each in found.standings:
        if not each.best or not each.best.wins.part or (each.solved and not each.solved.winnable):
            yield from game_sentences(each)
    least = min(each.solved.estimate.value if each.solved else 0 for each in found.standings)
    if least >= 0.01:
        yield gettext(
            "With every card known, at least {share} of the deals that we tried in each game "
            "can be won.",
            share=_at_least(least),
        )
    fewest = min(each.best.wins.total for each in found.standings if each.best)
    if fewest < _ROUGH_BELOW:
        yield ngettext(
            "These figures are rough: some rest on just {count} deal.",
            "These figures are rough: some rest on just {count} deals.",
            fewest,
        )


def casual_sentences(standings: list[Standing]) -> Iterator[str]:
    scores = [score for each in standings for score in each.ladder if score.is_the_casual]
    if not scores:
        return
    rates = [score.rate.value for score in scores]
    low, high = whole_percent(min(rates)), whole_percent(max(rates))
    if low == high:
        yield gettext("A casual player can expect to win about {share}.", share=low)
    else:
        yield gettext(
            "A casual player can expect to win from {low} to {high}, depending on the game.",
            low=low,
            high=high,
        )


def _for_comparison(beside: list[Standing]) -> Iterator[str]:
    shares = [
        gettext(
            "{share} in {game}",
            share=whole_percent(each.best.rate.value),
            game=game_in_prose(each.game),
        )
        for each in beside
        if each.best
    ]
    if shares:
        yield gettext("For comparison, our players win up to {shares}.", shares=listed(shares))


def _sentences(study: Difficulty) -> Iterator[str]:
    found = study.answer
    if found.easiest and sum(each.best is not None for each in found.standings) > 1:
        yield from _side_by_side(found)
    else:
        for each in found.standings:
            yield from game_sentences(each)
    if found.most_losses_were_winnable:
        yield gettext("Most of the lost games could have been won by someone who knew every card.")
    yield from _for_comparison(found.beside)
    yield population_sentence(study.population)


def _rows(standing: Standing) -> list[list[str]]:
    rows = []
    for score in standing.ladder:
        rows.append(share_row(score_name(score), score.wins))
        if score.adjusted:
            label = gettext("{player}, with the luck taken out", player=score_name(score))
            rows.append([label, share_text(score.adjusted), number(score.wins.total)])
    if solved := standing.solved:
        rows.append([_winnable_label(), share_text(solved.estimate), number(solved.deals)])
    return rows


def _table(standings: list[Standing]) -> Table:
    groups = [
        (f"{game_title(each.game)}. {population_name(each.population)}", _rows(each))
        for each in standings
    ]
    return Table([gettext("Player"), gettext("Won"), gettext("Out of")], groups)


def _unsettled(standings: list[Standing]) -> Iterator[str]:
    for each in standings:
        if each.solved and each.solved.unknown:
            yield ngettext(
                "{game}: for {unknown} of the {count} deal we could not find out.",
                "{game}: for {unknown} of the {count} deals we could not find out.",
                each.solved.deals,
                game=game_title(each.game),
                unknown=number(each.solved.unknown),
            )


def answer(study: Difficulty) -> Section:
    standings, scores = study.answer.shown, study.answer.scores
    players = introductions(scores)
    section = Section("answer", gettext("The short answer"))
    section.details = {
        "sentences": list(map(capitalised, _sentences(study))),
        "players": [players[role] for role in _drawn_colours(standings) if role in players],
        "casual": [*casual_sentences(study.answer.standings), model_note(scores)],
        "luck_taken_out": any(score.adjusted for score in scores),
        "unsettled": list(_unsettled(standings)),
    }
    if bars := bars_by_key(standings):
        games = [
            (game_heading(game), {entry: own[game] for entry, own in bars.items() if game in own})
            for game, *_ in standings
        ]
        caption = gettext("How often each player wins each game")
        figure = plot_overview(list(bars), games)
        section.pictures["overview"] = Picture(figure, caption, score_notes(scores))
    section.tables["ladder"] = _table(standings)
    if study.on_other_deals:
        section.tables["other_deals"] = _table(study.on_other_deals)
    return section
