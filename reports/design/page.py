"""One page that needs nothing else, with the plot and the tables that go beside it."""

import base64
from pathlib import Path

from pauchok.engine.studies.design.study import DesignResult
from pauchok.engine.writing import replacing, write_text
from pauchok.reports.design import sentences
from pauchok.reports.design.plot import plot_design
from pauchok.reports.language import gettext, in_language
from pauchok.reports.plots.style import figure_files
from pauchok.reports.rules_text import rules_sentences
from pauchok.reports.stepper.page import TEMPLATES as STEPPER_TEMPLATES
from pauchok.reports.tables import csv_text
from pauchok.reports.templating import environment

_TEMPLATES = Path(__file__).parent / "templates"
_REPORT_TEMPLATES = Path(__file__).parent.parent / "page" / "templates"  # for its style sheet


def _save_plot(result: DesignResult, folder: Path) -> str:
    """Returns the plot as an address that holds it whole."""
    files = figure_files(plot_design(result), ("png", "svg"))
    with replacing(in_language(folder / "figures" / "design.png")) as file:
        file.write(files["png"])
    return f"data:image/svg+xml;base64,{base64.b64encode(files['svg']).decode()}"


def write_page(result: DesignResult, folder: Path) -> Path:
    """In the current language. Returns the page's path."""
    rows = result.rows.assign(file=[finalist.file.name for finalist in result.finalists])
    write_text(folder / "tables" / "design.csv", csv_text(rows))
    write_text(folder / "tables" / "screened.csv", csv_text(result.screened_rows))
    wanted = sentences.exact_percent(result.brief.goal.win_rate)
    templates = environment(_TEMPLATES, _REPORT_TEMPLATES, STEPPER_TEMPLATES)
    page = templates.get_template("design.html").render(
        title=result.brief.title or gettext("Games with a win rate of {share}", share=wanted),
        result=result,
        brief=result.brief,
        plot=_save_plot(result, folder),
        say=sentences,
        rules_sentences=rules_sentences,
    )
    path = in_language(folder / "index.html")
    write_text(path, page)
    return path
