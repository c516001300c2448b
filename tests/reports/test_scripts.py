"""Names in scripts that the usual font lacks, or that take two cells of a terminal."""

import io
import logging
import warnings

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager, get_data_path

from pauchok.reports.plots import style
from pauchok.reports.tables import text_table


@pytest.fixture
def installed(monkeypatch):
    """The system's font files: none, until a test adds one."""
    manager = font_manager.fontManager
    shipped = [font for font in manager.ttflist if font.fname.startswith(get_data_path())]
    monkeypatch.setattr(manager, "ttflist", shipped)
    added = []
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: added)
    return added


def font_with(letters, path):
    """It draws each as a triangle of its own height."""
    glyphs = {".notdef": TTGlyphPen(None).glyph()}
    for place, letter in enumerate(letters, 1):
        pen = TTGlyphPen(None)
        pen.moveTo((0, 0))
        pen.lineTo((400, 400 * place))
        pen.lineTo((800, 0))
        pen.closePath()
        glyphs[f"uni{ord(letter):X}"] = pen.glyph()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({ord(letter): f"uni{ord(letter):X}" for letter in letters})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangles", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)
    return str(path)


def picture_of(name):
    """Saved as a user would, with no help of ours."""
    figure, file = style.new_figure(1), io.BytesIO()
    figure.text(0.5, 0.5, name)
    with warnings.catch_warnings(action="error"):
        figure.savefig(file, format="png")
    return file.getvalue()


def test_a_name_is_drawn_in_an_installed_font_that_has_its_letters(installed, tmp_path, caplog):
    installed.append(font_with("王李", tmp_path / "triangles.ttf"))
    assert picture_of("王李") != picture_of("李王")
    assert caplog.text == ""


def test_letters_that_no_font_has_are_named_once(installed, caplog):
    with caplog.at_level(logging.WARNING, "pauchok"):
        picture_of("Anna 张")
        picture_of("张")
    assert caplog.text.count("no installed font has 张,") == 1


def test_a_text_table_allows_for_wide_letters_and_keeps_numbers_as_written():
    rows = [["王芳", "1,000"], ["007", "2.50"]]
    assert text_table(["who", "n"], rows) == "who       n\n王芳  1,000\n007    2.50"
    assert text_table(["who", "n"], []) == "who  n"
