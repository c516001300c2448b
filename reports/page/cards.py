"""For each game, a card to paste into a rule page: a picture, a paragraph, and the figures."""

import html
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pauchok.engine import __version__
from pauchok.engine.game.variants import Game
from pauchok.engine.storage.populations import POPULATION
from pauchok.engine.studies.difficulty.answer import Standing
from pauchok.engine.studies.difficulty.design import file_stem
from pauchok.engine.studies.difficulty.evidence import PEOPLE
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.engine.writing import write_text
from pauchok.reports.language import current, gettext, in_language
from pauchok.reports.page.answer import (
    bars_by_key,
    casual_sentences,
    game_sentences,
    population_sentence,
)
from pauchok.reports.page.data_tables import adjusted_columns, interval_columns
from pauchok.reports.page.names import capitalised, figure_note, model_note, score_notes
from pauchok.reports.page.pieces import best_sentence
from pauchok.reports.page.tips import tip_in_prose
from pauchok.reports.plots.overview import plot_card
from pauchok.reports.plots.style import save_figure
from pauchok.reports.wording import game_title

FORMAT_VERSION = 1


def _for_a_card(standing: Standing) -> Standing:
    """People who were not asked for by name stay off, unless the card would have nothing else."""
    ladder = [score for score in standing.ladder if score.role != PEOPLE]
    return standing._replace(ladder=ladder) if ladder or standing.solved else standing


def _sentences(study: Difficulty, standing: Standing) -> Iterator[str]:
    if standing.best:
        first, *others = game_sentences(standing)
        yield from (first, gettext("It saw no hidden card and took no move back."), *others)
    else:
        yield from game_sentences(standing)
    yield from casual_sentences([standing])
    if note := model_note(standing.ladder):
        yield note
    if (tips := study.tips.get(standing.game)) and tips.best:
        yield best_sentence(tip_in_prose(tips.best), tips.effects[tips.best].gain)
    yield population_sentence(standing.population)


def _figures(standing: Standing) -> dict[str, Any]:
    players = [
        {"player": score.player.name, "mode": score.player.mode, "model": score.is_model}
        | {"games": score.wins.total, "wins": score.wins.part}
        | interval_columns("win_rate", score.wins.estimate)
        | adjusted_columns(score)
        for score in standing.ladder
    ]
    winnable = None
    if solved := standing.solved:
        counts = {"deals": solved.deals} | solved._asdict()
        winnable = counts | interval_columns("share", solved.estimate)
    versions = {"format_version": FORMAT_VERSION, "pauchok": __version__}
    figures = {POPULATION: standing.population, "players": players, "winnable": winnable}
    return versions | standing.game.identity | figures


def _write_card(study: Difficulty, standing: Standing, folder: Path) -> None:
    stem = file_stem(standing.game)
    figures = json.dumps(_figures(standing), indent=2, ensure_ascii=False)
    write_text(folder / f"{stem}.json", figures + "\n")
    text = html.escape(" ".join(map(capitalised, _sentences(study, standing))), quote=False)
    paragraph = f'<p class="pauchok-card" lang="{current().code}">{text}</p>\n'
    write_text(in_language(folder / f"{stem}.html"), paragraph)
    title = gettext("{game}: deals won", game=game_title(standing.game))
    bars = {entry: own[standing.game] for entry, own in bars_by_key([standing]).items()}
    path = in_language(folder / f"{stem}.svg")
    save_figure(
        plot_card(title, bars), path, figure_note(standing.population, score_notes(standing.ladder))
    )


def write_cards(study: Difficulty, folder: Path) -> None:
    """A game that was played on several populations of deals gets the card of the first."""
    first: dict[Game, Standing] = {}
    for standing in (*study.answer.standings, *study.on_other_deals):
        first.setdefault(standing.game, standing)
    for standing in first.values():
        _write_card(study, _for_a_card(standing), folder)
