"""For each game, a card to paste into a rule page: a picture, a paragraph, and the figures."""

import html
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pauchok.engine import __version__
from pauchok.engine.studies.difficulty.answer import Standing
from pauchok.engine.studies.difficulty.design import file_stem
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.engine.writing import write_text
from pauchok.reports.language import current, gettext, in_language, ngettext
from pauchok.reports.page.answer import (
    bars_of,
    best_score_sentence,
    ceiling_sentence,
    drawn_players,
)
from pauchok.reports.page.data_tables import interval_columns
from pauchok.reports.page.names import capitalised
from pauchok.reports.page.pieces import best_sentence
from pauchok.reports.page.tips import tip_name
from pauchok.reports.plots.overview import plot_card
from pauchok.reports.plots.style import save_figure
from pauchok.reports.wording import game_title

FORMAT_VERSION = 1


def _sentences(study: Difficulty, standing: Standing) -> Iterator[str]:
    if standing.best:
        yield best_score_sentence(standing)
        yield ngettext(
            "That is from {count} deal, with no hidden card seen and no move taken back.",
            "That is from {count} deals, with no hidden card seen and no move taken back.",
            standing.best.wins.total,
        )
    if ceiling := ceiling_sentence([standing]):
        yield ceiling
    if (tips := study.tips.get(standing.game)) and tips.best:
        yield best_sentence(tip_name(tips.best), tips.effects[tips.best].gain)


def _figures(standing: Standing) -> dict[str, Any]:
    players = [
        {"player": player.name, "mode": player.mode, "games": wins.total, "wins": wins.part}
        | interval_columns("win_rate", wins.estimate)
        for _, player, wins in standing.ladder
    ]
    winnable = None
    if ceiling := standing.ceiling:
        counts = {"deals": ceiling.deals} | ceiling._asdict()
        winnable = counts | interval_columns("share", ceiling.estimate)
    versions = {"format_version": FORMAT_VERSION, "pauchok": __version__}
    return versions | standing.game.identity | {"players": players, "winnable": winnable}


def write_cards(study: Difficulty, folder: Path) -> None:
    players = drawn_players(study.answer.standings)
    for standing in study.answer.standings:
        stem = file_stem(standing.game)
        figures = json.dumps(_figures(standing), indent=2, ensure_ascii=False)
        write_text(folder / f"{stem}.json", figures + "\n")
        text = html.escape(" ".join(map(capitalised, _sentences(study, standing))), quote=False)
        paragraph = f'<p class="pauchok-card" lang="{current().code}">{text}</p>\n'
        write_text(in_language(folder / f"{stem}.html"), paragraph)
        title = gettext("{game}: deals won", game=game_title(standing.game))
        picture = plot_card(title, bars_of(standing, players))
        save_figure(picture, in_language(folder / f"{stem}.svg"))
