"""A measured list of tips as a record, as text and as a page to print."""

import itertools
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pauchok.engine.game.deals import NumberedDeals
from pauchok.engine.statistics.intervals import Estimate
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.move_words import instruction
from pauchok.reports.stepper import page as stepper
from pauchok.reports.templating import environment
from pauchok.reports.tips.sentences import closing_rules, glossary, tip_sentence
from pauchok.reports.wording import game_title, percent, percent_range, whole_percent

if TYPE_CHECKING:
    from pauchok.engine.studies.tips.measuring import MeasuredList, MeasuredTip, TipExample

TEMPLATES = Path(__file__).parent / "templates"
_WIDTH = 96
_INDENT = 7 * " "  # of an example


def sheet_record(measured: "MeasuredList") -> dict[str, Any]:
    tips = [
        {"sentence": tip_sentence(each.tip), "used": each.used}
        | dict(zip(("worth", "worth_low", "worth_high"), each.worth, strict=True))
        for each in measured.tips
    ]
    rates = dict(zip(("win_rate", "ci_low", "ci_high"), measured.win_rate, strict=True))
    played = {"player": measured.player.name, "games": len(measured.deals)}
    return measured.game.identity | played | rates | {"moves": measured.moves, "tips": tips}


def _title(measured: "MeasuredList") -> str:
    game = game_title(measured.game)
    return ngettext("{game}: {count} tip", "{game}: {count} tips", len(measured.tips), game=game)


def _finding(measured: "MeasuredList") -> str:
    rate, deals = measured.win_rate, measured.deals
    if isinstance(deals, NumberedDeals):
        first, last = number(deals.numbers[0]), number(deals.numbers[-1])
        played = gettext("deals {first} to {last}", first=first, last=last)
    else:
        played = ngettext("{count} deal of your list", "{count} deals of your list", len(deals))
    finding = gettext(
        "Followed to the letter, with no undo, this advice wins {share} of games (95% interval "
        "{interval}; {deals}).",
        share=percent(rate.value),
        interval=percent_range(rate.low, rate.high),
        deals=played,
    )
    if measured.moves is None:
        return finding
    length = ngettext(
        "A won game takes about {count} move.",
        "A won game takes about {count} moves.",
        round(measured.moves),
    )
    return f"{finding} {length}"


def _worth_sentence(worth: Estimate, win_rate: float) -> str:
    without = percent(win_rate - worth.value)
    if worth.low > 0:
        return gettext("Without it you would win only {share}.", share=without)
    if worth.high < 0:
        return gettext("You would do better without it, and win {share}.", share=without)
    return gettext("These deals show no clear difference without it.")


def _tip_figures(each: "MeasuredTip", win_rate: float) -> str:
    if not each.used:
        return gettext("It never applied in these games.")
    used = gettext("It chooses {share} of the moves.", share=whole_percent(each.used))
    return f"{used} {_worth_sentence(each.worth, win_rate)}"


def _picture(example: "TipExample") -> dict[str, Any]:
    """The cards to move are marked, and so is the card that takes them."""
    view, move = example
    picture = stepper.drawing(view)
    for card in stepper.cards_to_move(picture, view, move):
        card.append("moved")
    if move.target is not None and picture["columns"][move.target]:
        picture["columns"][move.target][-1].append("turned")
    return picture | {"caption": instruction(view, move)}


def sheet_parts(measured: "MeasuredList") -> dict[str, Any]:
    """What `sheet.html` shows, alone or inside another page."""
    meanings = {name: feature.meaning for name, feature in measured.player.features.items()}
    tips = [
        {
            "sentence": tip_sentence(each.tip),
            "figures": _tip_figures(each, measured.win_rate.value),
            "picture": _picture(each.example) if each.example else None,
        }
        for each in measured.tips
    ]
    listed = tuple(each.tip for each in measured.tips)
    return {
        "title": _title(measured),
        "finding": _finding(measured),
        "method": gettext("Before each move, start at the top. Follow the first tip that you can."),
        "tips": tips,
        "glossary": glossary(measured.game, listed, meanings),
        "closing": closing_rules(measured.game, listed),
    }


def _wrapped(text: str, mark: str = "") -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=mark, subsequent_indent=" " * len(mark))


def _cells(pile: list[list[str]]) -> list[str]:
    """With stars by the cards to move."""
    return [(text or "##") + "*" * ("moved" in styles) for text, *styles in pile]


def _off_table_lines(picture: dict[str, Any]) -> list[str]:
    if "waste" not in picture:
        return []
    waste, foundations = (" ".join(_cells(picture[key])) or "-" for key in ("waste", "foundations"))
    line = gettext(
        "Waste: {waste}   Foundations: {foundations}", waste=waste, foundations=foundations
    )
    return [_INDENT + line]


def _board_lines(picture: dict[str, Any]) -> list[str]:
    """Rows of cards as they lie."""
    cells = list(map(_cells, picture["columns"]))
    rows = [[str(place) for place in range(1, len(cells) + 1)]]
    rows += map(list, itertools.zip_longest(*cells, fillvalue=""))
    lines = [(_INDENT + "".join(cell.ljust(5) for cell in row)).rstrip() for row in rows]
    return _off_table_lines(picture) + lines


def sheet_text(measured: "MeasuredList") -> str:
    sheet = sheet_parts(measured)
    blocks = [sheet["title"], _wrapped(sheet["finding"]), _wrapped(sheet["method"])]
    for place, tip in enumerate(sheet["tips"], 1):
        lines = [_wrapped(tip["sentence"], f"{place:>2}. "), _wrapped(tip["figures"], "    ")]
        if picture := tip["picture"]:
            lines += ["", *_board_lines(picture), _wrapped(picture["caption"], _INDENT)]
        blocks.append("\n".join(lines))
    for notes in (sheet["glossary"], sheet["closing"]):
        blocks += ["\n".join(_wrapped(note, "- ") for note in notes)] * bool(notes)
    return "\n\n".join(blocks)


def sheet_html(measured: "MeasuredList") -> str:
    sheet = sheet_parts(measured)
    template = environment(TEMPLATES, stepper.TEMPLATES).get_template("sheet_page.html")
    return template.render(title=sheet["title"], sheet=sheet)
