"""Writes the report: one page that needs nothing else, and its figures and tables as files."""

import base64
from pathlib import Path

import jinja2

from pauchok.engine.game.cards import SUIT_LETTERS
from pauchok.engine.game.notation import SUIT_SIGNS
from pauchok.engine.studies.difficulty.design import Evidence
from pauchok.engine.writing import replacing, write_text
from pauchok.reports.page.answer import answer
from pauchok.reports.page.claims import claims
from pauchok.reports.page.examples import examples
from pauchok.reports.page.hardness import hardness
from pauchok.reports.page.house_rules import house_rules
from pauchok.reports.page.luck import luck
from pauchok.reports.page.method import method
from pauchok.reports.page.pieces import Picture
from pauchok.reports.page.tips import tips
from pauchok.reports.plots.style import figure_bytes
from pauchok.reports.tables import csv_text
from pauchok.reports.wording import listed

SECTIONS = (answer, claims, tips, luck, hardness, house_rules, examples, method)
FORMAT_VERSION = 1


def _save_picture(picture: Picture, stem: Path) -> str:
    """Returns the picture as an address that holds it whole."""
    files = {form: figure_bytes(picture.figure, form) for form in ("png", "svg")}
    for form, data in files.items():
        with replacing(stem.with_suffix(f".{form}")) as file:
            file.write(data)
    return f"data:image/svg+xml;base64,{base64.b64encode(files['svg']).decode()}"


def _environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    return jinja2.Environment(
        loader=loader,
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def write_report(evidence: Evidence, folder: Path) -> Path:
    sections, images = [make(evidence) for make in SECTIONS], {}
    for section in sections:
        for name, picture in section.pictures.items():
            images[name] = _save_picture(picture, folder / "figures" / name)
        for name, table in section.tables.items():
            if len(table.data.columns):
                write_text(folder / "tables" / f"{name}.csv", csv_text(table.data))
    titles = list(dict.fromkeys(game.variant.title for game in evidence.games))
    environment = _environment()
    environment.globals |= {
        "images": images,
        "signs": dict(zip(SUIT_LETTERS, SUIT_SIGNS, strict=True)),
    }
    page = environment.get_template("page.html").render(
        title=f"How hard {'are' if len(titles) > 1 else 'is'} {listed(titles)}?",
        sections=sections,
        format_version=FORMAT_VERSION,
    )
    write_text(folder / "index.html", page)
    return folder / "index.html"
