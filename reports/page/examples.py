"""Section 7: deals to try, and one winning game to step through."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pauchok.engine.game.decks import opening_position
from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.terms import LEVELS
from pauchok.engine.game.variants import STANDARD, Game
from pauchok.engine.running.frames import deal_keys
from pauchok.engine.studies.difficulty.design import Evidence
from pauchok.engine.studies.grade.panel import PANEL, grade_plays
from pauchok.reports.page.hardness import decks_in
from pauchok.reports.page.luck import wins_by_deal
from pauchok.reports.page.pieces import PageTable, Section
from pauchok.reports.steps import walk


class Example(NamedTuple):
    game: Game
    key: str
    numbered: bool
    level: str
    record: str
    position: Position
    solution: list[str]

    @property
    def in_pysolfc(self) -> bool:
        has_game = self.game.suits == 4 or self.game.variant.name == "spider"
        return self.numbered and has_game and self.game.rules_label == STANDARD


def drawing(position: Position) -> dict[str, Any]:
    """What a person at the table sees."""
    piles = zip(position.face_down, position.face_up, strict=True)
    columns = [[""] * hidden + list(map(str, cards)) for hidden, cards in piles]
    return {"columns": columns, "stock": position.stock_size, "removed": position.removed}


def _grades(evidence: Evidence, game: Game) -> pd.DataFrame:
    """Each deal's level, difficulty and record, from the grading panel or else from the ladder."""
    graded = all(len(evidence.played(game, player)) for player in PANEL)
    wins = wins_by_deal(evidence, game, PANEL if graded else evidence.honest_players(game))
    if not wins.shape[1]:
        return pd.DataFrame(
            {"level": "ungraded", "difficulty": 0, "record": "not played"}, wins.index
        )
    grades = grade_plays(game, wins.to_numpy().T, np.zeros(wins.shape).T).set_axis(wins.index)
    records = [f"won in {count} of {wins.shape[1]} honest plays" for count in wins.sum(axis=1)]
    return (
        grades.assign(record=records) if graded else grades.assign(record=records, level="ungraded")
    )


def _examples(evidence: Evidence, game: Game) -> list[Example]:
    """The middle deal of each level, among those proved winnable."""
    solved = evidence.solved(game)
    winnable = solved.set_axis(deal_keys(solved))[solved["moves"].map(len).to_numpy() > 0]
    graded = winnable.join(_grades(evidence, game), how="inner").sort_values(
        "difficulty", kind="stable"
    )
    examples = []
    for level in (*LEVELS, "ungraded"):
        rows = graded[graded["level"] == level]
        places = [len(rows) // 2] if level in LEVELS else sorted({0, len(rows) - 1})
        for place in places if len(rows) else ():
            row, (deck,) = rows.iloc[place], decks_in(game, rows.iloc[[place]])
            key = str(rows.index[place])
            numbered = (
                key.isdecimal()
                and len(key) < 22
                and bool((shuffled_decks(game, [int(key)]) == deck).all())
            )
            examples.append(
                Example(
                    game,
                    key,
                    numbered,
                    level,
                    row["record"],
                    opening_position(game, deck),
                    row["moves"],
                )
            )
    return examples


def _steps(example: Example) -> list[dict[str, Any]]:
    steps = [drawing(example.position) | {"text": "The opening.", "column": None}]
    for move, after, text in walk(example.position, list(map(Move.parse, example.solution))):
        moved = {"column": move.target, "cards": move.cards}
        steps.append(drawing(after) | {"text": f"{move}: {text}."} | moved)
    return steps


def examples(evidence: Evidence) -> Section:
    section = Section("examples", "Deals to try")
    found = {game: own for game in evidence.games if (own := _examples(evidence, game))}
    if found:
        every = [example for own in found.values() for example in own]
        shown = min(every, key=lambda e: (e.game.suits != 2, e.level != "medium", len(e.solution)))
        section.details = {
            "games": found,
            "drawing": drawing,
            "shown": shown,
            "steps": _steps(shown),
        }
        rows = (
            e.game.identity
            | {"deal": e.key, "level": e.level, "in_pysolfc": e.in_pysolfc, "moves": e.solution}
            for e in every
        )
        section.tables["deals-to-try"] = PageTable([], pd.DataFrame(rows))
    return section
