"""What the commands print in their `table` format."""

import textwrap
from collections.abc import Sequence

import pandas as pd

from pauchok.engine.game.notation import Move
from pauchok.engine.game.terms import UNKNOWN, UNWINNABLE, VERDICTS
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import GAME, SERIES, records
from pauchok.reports.tables import cell_text, text_table
from pauchok.reports.wording import counted, percent, percent_range


def _cells(row: dict[str, object], names: Sequence[str]) -> list[str]:
    return [
        f"{row[name]:,}" if isinstance(row[name], int) else cell_text(row[name]) for name in names
    ]


def _share_table(frame: pd.DataFrame, plain: list[str], share: str, heading: str) -> str:
    headings, rows = [*plain, heading, "95% interval"], []
    if "adjusted" in frame:
        headings += ["luck taken out", "95% interval"]
    for row in records(frame):
        cells = [percent(row[share]), percent_range(row["ci_low"], row["ci_high"])]
        if "adjusted" in row:
            cells += [
                percent(row["adjusted"]),
                percent_range(row["adjusted_low"], row["adjusted_high"]),
            ]
        rows.append([*_cells(row, plain), *cells])
    return text_table(headings, rows)


def rates_table(summary: pd.DataFrame) -> str:
    return _share_table(summary, [*SERIES, "games", "wins"], "win_rate", "win rate")


def ceiling_table(shares: pd.DataFrame) -> str:
    return (
        _share_table(shares, [*GAME, "deals", *VERDICTS], "share", "proved winnable")
        + "\n\nWith every card known. The interval counts unknown deals as lost at its low end "
        "and as" + " won at its high end."
    )


def moves_text(moves: Sequence[object]) -> str:
    return textwrap.fill(" ".join(map(str, moves)), 100)


def verdict_text(game: Game, verdicts: pd.DataFrame) -> str:
    (row,) = records(verdicts)
    key, positions = row["deal"] or row["label"], counted(row["nodes"], "position")
    title = f"{game.title}, {'the board' if key is None else f'deal {key}'}, with every card known"
    if row["verdict"] == UNKNOWN:
        return f"{title}: unknown after {positions}. A larger --budget may settle it."
    if row["verdict"] == UNWINNABLE:
        return f"{title}: unwinnable, by an exhaustive search ({positions})."
    return (
        f"{title}: winnable in {counted(len(row['moves']), 'move')} "
        f"({positions}).\n{moves_text(row['moves'])}"
    )


def hint_text(moves: pd.DataFrame, line: Sequence[Move], won: bool) -> str:
    if not len(moves):
        return "The game is won." if won else "No move is possible: the game is lost."
    table = _share_table(moves, ["move"], "win_chance", "chance of a win")
    advice = (
        f"Line: {moves_text(line)}" if line else "Line: none. No move leads to a new card or a win."
    )
    samples = counted(int(moves["samples"].iloc[0]), "layout")
    return (
        f"{table}\n\n{advice}\nEach chance is a quick honest player's, on the same {samples} of "
        "the unseen cards."
    )
