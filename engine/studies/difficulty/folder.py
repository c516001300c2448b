"""Reading a report's evidence from a folder of results."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.variants import Game, GameId
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.storage.deal_columns import NOT_ASKED, DealFinder
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, VERDICTS, RowKind
from pauchok.engine.studies.compare.stored import select_stored
from pauchok.engine.studies.difficulty.changes import changed_games
from pauchok.engine.studies.difficulty.evidence import Evidence
from pauchok.engine.studies.difficulty.mobility import MOBILITY
from pauchok.engine.studies.review.tasks import HABITS, REVIEWS
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import write_text

FORMAT_VERSION = 1
_NOTES = "report.json"
_TABLES = (GAMES, VERDICTS, MOBILITY, HABITS, REVIEWS)


class ReportNotes(NamedTuple):
    """What the rows do not tell of the report that was last played into a folder."""

    command: str
    players: list[str]  # those that the user named

    def write(self, folder: Path) -> None:
        record = {"format_version": FORMAT_VERSION} | self._asdict()
        write_text(folder / _NOTES, json.dumps(record, indent=1) + "\n")

    @classmethod
    def read(cls, folder: Path) -> "ReportNotes":
        path = folder / _NOTES
        if not path.exists():
            return cls("", [])
        try:
            record = json.loads(path.read_bytes())
            version = record["format_version"]
            check_format_version(version, FORMAT_VERSION, path)
            return cls(str(record["command"]), list(map(str, record["players"])))
        except (json.JSONDecodeError, UnicodeError, KeyError, TypeError):
            raise InputError(f"{path} is damaged. Remove it: it holds no results.") from None


def _frame(stored: Stored, kind: RowKind, asked: Mapping[GameId, Deals] | None) -> pd.DataFrame:
    if asked is None:
        return to_frame(kind, list(stored.tables(kind)))
    games = stored.legend.games
    finders = {game_id: DealFinder(deals, games[game_id]) for game_id, deals in asked.items()}
    tables = []
    for rows in filter(len, stored.tables(kind, complain=False)):
        game_id = GameId(*(rows[column][0].as_py() for column in GameId._fields))
        if finder := finders.get(game_id):
            tables.append(rows.filter(finder.places(rows) != NOT_ASKED))
    return to_frame(kind, tables)


def read_evidence(
    folder: Path, games: Sequence[Game], asked: Mapping[GameId, Deals] | None = None
) -> Evidence:
    """Every player's rows: of the games and deals that were `asked`, or else of all."""
    stored, notes = Stored(folder), ReportNotes.read(folder)
    frames = {kind.name: _frame(stored, kind, asked) for kind in _TABLES}
    return Evidence(frames, stored.manifest.series, games, notes.players, notes.command)


def _subjects(evidence: Evidence) -> list[Game]:
    """The games that a folder is about, without those that only served a measurement."""
    held = list(evidence.legend.games.values())
    played = [game for game in held if evidence.ladder(game)]
    changed = {other for game in played for other in changed_games(game).values()}
    solved = [game for game in held if game not in changed and len(evidence.solved(game))]
    return [game for game in held if game in played or game in solved]


def stored_evidence(folder: Path, plan: Plan) -> Evidence:
    """Of the games and players that a plan names, and of all where it names none."""
    evidence = read_evidence(folder, [])
    plays = select_stored(evidence.frames[GAMES.name], replace(plan, games=Plan().games))
    if plan.players:
        frames = {**evidence.frames, GAMES.name: plays}
        evidence = replace(evidence, frames=frames, named_players=set(plays["player"]))
    games = [game for game in _subjects(evidence) if plan.games.allows(game)]
    if not games:
        raise InputError(f"{folder} holds no such results. Run some with --out first.")
    return replace(evidence, games=games)
