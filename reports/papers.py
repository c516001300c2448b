"""Tables to paste into a paper, as Markdown or LaTeX. Users' text stays text in both."""

import html
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from pauchok.engine.errors import unknown_name
from pauchok.engine.running.frames import records
from pauchok.engine.storage.populations import POPULATION
from pauchok.engine.storage.tables import Legend
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import without_luck
from pauchok.reports.comparison_text import adjustment, name_of_test, p_text, side_label
from pauchok.reports.language import gettext, number
from pauchok.reports.text import panels
from pauchok.reports.wording import percent, percent_range, player_label, points, points_range

Cells = Sequence[str]


class PaperTable(NamedTuple):
    caption: str
    heading: Cells
    names: int  # the first columns, which are set to the left
    rows: Mapping[str, Sequence[Cells]]  # by their game's title

    @property
    def sides(self) -> list[str]:
        return ["left"] * self.names + ["right"] * (len(self.heading) - self.names)


def _one_line(text: str) -> str:
    return text.replace("\n", ", ")


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_~|$\[\]]", r"\\\g<0>", html.escape(_one_line(text), quote=False))


def _markdown(table: PaperTable) -> str:
    from tabulate import tabulate

    rows = [[title, *row] for title, own in table.rows.items() for row in own]
    heading, *body = (
        [*map(_markdown_text, row)] for row in [[gettext("game"), *table.heading], *rows]
    )
    grid = tabulate(body, heading, "pipe", disable_numparse=True, colalign=["left", *table.sides])
    return f"{grid}\n\n{_markdown_text(table.caption)}"


# tabulate's own escapes miss `|`, and a `[` or `*` that would join the `\\` of the row above.
_LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_{}"}
    | {sign: f"{{{sign}}}" for sign in "[*`"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": "$<$", ">": "$>$", "|": "$|$", '"': "''", "−": "$-$", "–": "--", "\xa0": "~"}
)


def _latex_text(text: str) -> str:
    """Two hyphens are kept from joining into a dash."""
    return "{}".join(
        part.translate(_LATEX_SIGNS) for part in re.split("(?<=-)(?=-)", _one_line(text))
    )


def _latex(table: PaperTable) -> str:
    """It needs no package. A game's title has a line to itself, which keeps the table narrow."""

    def line(cells: Cells) -> str:
        return " & ".join(map(_latex_text, cells)) + r" \\"

    lines = [r"\begin{table*}", r"\centering", rf"\caption{{{_latex_text(table.caption)}}}"]
    lines += [r"\smallskip\footnotesize\setlength{\tabcolsep}{3pt}"]
    lines += [r"\makebox[\linewidth]{%"]  # a wide table then takes from both margins alike
    lines += [rf"\begin{{tabular}}{{{''.join(side[0] for side in table.sides)}}}"]
    lines += [r"\hline", line(table.heading), r"\hline"]
    for title, rows in table.rows.items():
        lines += [rf"\multicolumn{{{len(table.heading)}}}{{l}}{{\emph{{{_latex_text(title)}}}}} \\"]
        lines += [*map(line, rows), r"\hline"]
    return "\n".join([*lines, r"\end{tabular}}", r"\end{table*}"])


_WRITERS = {"markdown": _markdown, "latex": _latex}


def _written(tables: Sequence[PaperTable], form: str) -> str:
    if (write := _WRITERS.get(str(form).lower())) is None:
        raise unknown_name("format", form, _WRITERS)
    return "\n\n".join(map(write, tables))


def _by_game(
    frame: pd.DataFrame, legend: Legend, cells: Callable[[dict[str, Any]], Cells]
) -> dict[str, list[Cells]]:
    return {title: [*map(cells, records(rows))] for title, rows in panels(frame, legend).items()}


def _rate_cells(row: dict[str, Any]) -> Cells:
    cells = [player_label(row["player"], row["mode"]), number(row["games"]), number(row["wins"])]
    cells += [percent(row["win_rate"]), percent_range(row["ci_low"], row["ci_high"])]
    if "adjusted" in row and row["adjusted"] is None:
        cells += ["", ""]
    elif "adjusted" in row:
        cells += [
            percent(row["adjusted"]),
            percent_range(row["adjusted_low"], row["adjusted_high"]),
        ]
    if "moves" in row:
        cells.append("" if row["moves"] is None else number(row["moves"]))
    return cells


def rates_for_paper(summary: pd.DataFrame, legend: Legend, form: str) -> str:
    heading = [gettext("player"), gettext("deals"), gettext("wins")]
    heading += [gettext("win rate"), gettext("95% interval")]
    heading += [gettext("luck taken out"), gettext("95% interval")] * ("adjusted" in summary)
    heading += [gettext("moves in a win")] * ("moves" in summary)
    caption = gettext("Win rates, with Wilson's 95% intervals.")
    return _written([PaperTable(caption, heading, 1, _by_game(summary, legend, _rate_cells))], form)


def _pair_cells(pair: dict[str, Any]) -> Cells:
    sides = ("first", "second")
    return [
        *(side_label(pair, side) for side in sides),
        number(pair["games"]),
        *(percent(pair[f"{side}_win_rate"]) for side in sides),
        points(pair["difference"]),
        points_range(pair["ci_low"], pair["ci_high"]),
        *map(p_text, (pair["raw_p_value"], pair["p_value"])),
    ]


def _pair_table(comparison: Comparison, pairs: pd.DataFrame, luck_out: bool) -> PaperTable:
    caption = [
        gettext("Paired differences in win rate, in percentage points, first minus second."),
        *[gettext("The luck is taken out.")] * luck_out,
        name_of_test(comparison.design, luck_out),
        adjustment(comparison.design, pairs["tests"].iloc[0]),
    ]
    heading = [gettext("first"), gettext("second"), gettext("deals"), gettext("first wins")]
    heading += [gettext("second wins"), gettext("difference"), gettext("95% interval")]
    heading += [gettext("raw p"), gettext("adjusted p")]
    rows = _by_game(
        pairs, comparison.legend, lambda p: _pair_cells(without_luck(p) if luck_out else p)
    )
    return PaperTable(" ".join(caption), heading, 2, rows)


def _pair_tables(comparison: Comparison) -> Iterator[PaperTable]:
    """One for each family of tests. If luck stopped the play, its test is the only one."""
    design = comparison.design
    for _, pairs in comparison.pairs.groupby(POPULATION, sort=False):
        if not (design.adjust_luck and design.sequential):
            yield _pair_table(comparison, pairs, luck_out=False)
        if design.adjust_luck:
            yield _pair_table(comparison, pairs, luck_out=True)


def comparisons_for_paper(comparisons: Sequence[Comparison], form: str) -> str:
    return _written([table for each in comparisons for table in _pair_tables(each)], form)
