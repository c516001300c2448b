"""The heat map of which cards fall in which places."""

import textwrap

from matplotlib.figure import Figure

from pauchok.engine.game.cards import RANKS
from pauchok.engine.studies.shuffler import Audit
from pauchok.reports.language import gettext, ngettext
from pauchok.reports.move_words import card_text
from pauchok.reports.plots import style

_FULL_COLOUR = 6  # standard deviations, which chance does not reach
_LABELLED_RANKS = (1, 4, 7, 10)


@style.styled()
def draw_heat_map(audit: Audit) -> Figure:
    cards, places = audit.deviations.shape
    figure = style.new_figure(3.4 + 0.05 * cards)
    axes = figure.subplots()
    image = axes.imshow(
        audit.deviations,
        cmap="RdBu_r",
        vmin=-_FULL_COLOUR,
        vmax=_FULL_COLOUR,
        extent=(0.5, places + 0.5, cards - 0.5, -0.5),
        aspect="auto",
        interpolation="nearest",
    )
    rows = [row for row, card in enumerate(audit.cards) if card.rank in _LABELLED_RANKS]
    axes.set_yticks(rows, [card_text(audit.cards[row]) for row in rows])
    axes.set_xticks([1, *range(10, places + 1, 10)])
    for first_of_a_suit in range(RANKS, cards, RANKS):
        axes.axhline(first_of_a_suit - 0.5, color=style.MUTED, linewidth=0.6)
    axes.spines[:].set_visible(False)
    axes.set_xlabel(gettext("The card's place in the deck, in dealing order"))
    axes.set_title(
        ngettext(
            "Where the cards fell in {count} deck",
            "Where the cards fell in {count} distinct decks",
            audit.distinct,
        )
    )
    key = figure.colorbar(image, location="bottom", shrink=0.75, aspect=30, pad=0.02)
    labels = [gettext("too seldom"), gettext("as by chance"), gettext("too often")]
    key.set_ticks([-_FULL_COLOUR, 0, _FULL_COLOUR], labels=labels)
    caption = gettext(
        "A fair shuffle leaves pale, even speckle. Strong colour, stripes or a diagonal show a "
        "bias."
    )
    figure.supxlabel(textwrap.fill(caption, 70), size=9.5)
    return figure
