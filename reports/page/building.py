"""Writes the report: one page that needs nothing else, and its figures, tables and cards."""

import base64
from pathlib import Path

from matplotlib.figure import Figure

from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.engine.writing import replacing, write_text
from pauchok.reports.language import gettext, in_language
from pauchok.reports.page.answer import answer
from pauchok.reports.page.cards import write_cards
from pauchok.reports.page.changes import changes
from pauchok.reports.page.claims import claims
from pauchok.reports.page.data_tables import ceiling_frame, data_tables, ladder_frame
from pauchok.reports.page.examples import examples
from pauchok.reports.page.good_play import good_play
from pauchok.reports.page.hardness import hardness
from pauchok.reports.page.luck import luck
from pauchok.reports.page.method import method
from pauchok.reports.page.names import figure_note, score_notes, variant_in_prose
from pauchok.reports.page.tips import tips
from pauchok.reports.plots.rates import plot_ladder
from pauchok.reports.plots.style import figure_files
from pauchok.reports.stepper.page import TEMPLATES as STEPPER_TEMPLATES
from pauchok.reports.tables import csv_text
from pauchok.reports.templating import environment
from pauchok.reports.tips.sheet import TEMPLATES as SHEET_TEMPLATES
from pauchok.reports.wording import listed

SECTIONS = (answer, tips, claims, good_play, luck, hardness, changes, examples, method)
FORMAT_VERSION = 1
FIGURE_FORMS = ("svg", "png")

_TEMPLATES = Path(__file__).parent / "templates"
_MOST_GAMES_IN_TITLE = 4


def _save_figure(figure: Figure, stem: Path, note: str) -> str:
    """Returns the figure as an address that holds it whole."""
    files = figure_files(figure, FIGURE_FORMS, note)
    for form, data in files.items():
        with replacing(in_language(stem.with_suffix(f".{form}"))) as file:
            file.write(data)
    return f"data:image/svg+xml;base64,{base64.b64encode(files['svg']).decode()}"


def _title(study: Difficulty) -> str:
    names = list(dict.fromkeys(variant_in_prose(game.variant) for game in study.games))
    if len(names) > _MOST_GAMES_IN_TITLE:
        return gettext("How hard are these patiences?")
    if len(names) > 1:
        return gettext("How hard are {games}?", games=listed(names))
    return gettext("How hard is {game}?", game=names[0])


def _write_tables(study: Difficulty, folder: Path) -> None:
    """A table that an earlier report left there must not pass for one of this report's."""
    for name, frame in data_tables(study).items():
        if frame is None:
            (folder / f"{name}.csv").unlink(missing_ok=True)
        else:
            write_text(folder / f"{name}.csv", csv_text(frame))


def _ladder_figure(study: Difficulty) -> Figure:
    """With the same estimates as the first figure."""
    rates = ladder_frame(study.answer.shown)
    if len(rates):
        rates[["win_rate", "ci_low", "ci_high"]] = [score.rate for score in study.answer.scores]
    return plot_ladder(rates, ceiling_frame(study.answer.shown), study.legend)


def write_report(study: Difficulty, folder: Path) -> Path:
    """In the current language. Returns the page's path."""
    _write_tables(study, folder / "tables")
    note = figure_note(study.population, score_notes(study.answer.scores))
    _save_figure(_ladder_figure(study), folder / "figures" / "ladder", note)
    write_cards(study, folder / "cards")
    sections = [section for make in SECTIONS if (section := make(study))]
    images = {
        name: _save_figure(figure, folder / "figures" / name, figure_note(study.population, note))
        for section in sections
        for name, (figure, _, note) in section.pictures.items()
    }
    templates = environment(_TEMPLATES, STEPPER_TEMPLATES, SHEET_TEMPLATES)
    templates.globals["images"] = images
    page = templates.get_template("page.html").render(
        title=_title(study), sections=sections, format_version=FORMAT_VERSION
    )
    path = in_language(folder / "index.html")
    write_text(path, page)
    return path
