"""Figures that are fit to print, and draw a name in any script for which a font is installed."""

import contextlib
import functools
import logging
import math
import warnings
from typing import Any

from matplotlib import font_manager, rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure
from matplotlib.text import Text

_PLACEHOLDERS = "Last Resort"  # Matplotlib's font of boxes, which has one for every letter
_TRUETYPE = 42  # publishers refuse Matplotlib's default, Type 3
_PRINT_DPI = 300
_MOST_PIXELS, _LONGEST_SIDE = 40_000_000, 30_000


def _lacking(path: str, letters: frozenset[str]) -> frozenset[str]:
    font = font_manager.get_font(path)
    return frozenset(letter for letter in letters if not font.get_char_index(ord(letter)))


def _installed_families() -> dict[str, str]:
    """With a file of each. Matplotlib's own list misses fonts installed since its first run."""
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):  # such as a font of coloured bitmaps
            manager.addfont(path)
    return {font.name: font.fname for font in manager.ttflist}


@functools.cache
def _fallback_families(letters: frozenset[str]) -> list[str]:
    """Installed families that have these letters between them, those without serifs first."""
    paths = _installed_families()
    families = []
    for name in sorted(paths, key=lambda name: ("Sans" not in name, name)):
        if name.startswith(_PLACEHOLDERS):
            continue
        if (left := _lacking(paths[name], letters)) != letters:
            families.append(name)
            letters = left
        if not letters:
            return families
    logging.getLogger("pauchok").warning(
        f"Note: no installed font has {' '.join(sorted(letters)[:10])}, so a PNG or PDF shows "
        "boxes there. Install one that does, such as a Noto font, or use the SVG."
    )
    return families


class AnyScriptFigure(Figure):
    """Its fonts are chosen as it is drawn, so they are right when a user saves it too."""

    def savefig(self, fname: Any, **settings: Any) -> None:
        width, height = self.get_size_inches()
        limits = math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / max(width, height)
        settings.setdefault("dpi", min(_PRINT_DPI, *limits))
        with rc_context({"pdf.fonttype": _TRUETYPE, "ps.fonttype": _TRUETYPE}):
            super().savefig(fname, **settings)

    def draw(self, renderer: RendererBase) -> None:
        lacking = {}
        for text in self.findobj(Text):
            letters = frozenset(filter(str.isprintable, text.get_text()))
            if letters := _lacking(font_manager.findfont(text.get_fontproperties()), letters):
                lacking[text] = letters
        families = _fallback_families(frozenset().union(*lacking.values())) if lacking else []
        for text in lacking:
            text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the note above names them
            super().draw(renderer)
