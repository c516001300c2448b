"""Reading a report's evidence from a folder of results."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import pandas as pd
import pyarrow as pa

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import Deals
from pauchok.engine.game.terms import PERSON
from pauchok.engine.game.variants import Game, GameChoice, GameId
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Request, Solve
from pauchok.engine.storage.deal_columns import NOT_ASKED, DealFinder
from pauchok.engine.storage.populations import FAIR, LISTED
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, VERDICTS, RowKind
from pauchok.engine.studies.compare.stored import select_stored
from pauchok.engine.studies.difficulty.advice import LEFT_OUT
from pauchok.engine.studies.difficulty.changes import changed_games
from pauchok.engine.studies.difficulty.design import KLONDIKES, SPIDIKE, TEST_PLAYER
from pauchok.engine.studies.difficulty.evidence import Evidence
from pauchok.engine.studies.difficulty.mobility import MOBILITY
from pauchok.engine.studies.review.tasks import HABITS, REVIEWS
from pauchok.engine.textfiles import check_format_version
from pauchok.engine.writing import write_text

FORMAT_VERSION = 1
_NOTES = "report.json"
_TABLES = (GAMES, VERDICTS, LEFT_OUT, MOBILITY, HABITS, REVIEWS)
_FEWEST_LOST = 10  # to lose fewer games than this is no surprise
_DEALS_TO_SOLVE = 20
_SOLVER_BUDGET = 100_000


class ReportNotes(msgspec.Struct, kw_only=True):
    """What the rows do not tell of the report that was last played into a folder."""

    format_version: int = FORMAT_VERSION
    command: str = ""
    players: list[str] = []  # those that the user named
    rule_changes: bool = True

    def write(self, folder: Path) -> None:
        write_text(folder / _NOTES, msgspec.json.format(msgspec.json.encode(self)).decode() + "\n")

    @classmethod
    def read(cls, folder: Path) -> "ReportNotes":
        path = folder / _NOTES
        if not path.exists():
            return cls()
        try:
            record = msgspec.json.decode(path.read_bytes(), type=dict)
            check_format_version(record.get("format_version"), FORMAT_VERSION, path)
            return msgspec.convert(record, cls)
        except (msgspec.DecodeError, UnicodeError):
            raise InputError(f"{path} is damaged. Remove it: it holds no results.") from None


def _evidence(stored: Stored, frames: Mapping[str, pd.DataFrame], population: str) -> Evidence:
    notes, series = ReportNotes.read(stored.folder), stored.manifest.series
    return Evidence(
        frames, series, [], notes.players, notes.command, population, notes.rule_changes
    )


def _rows(
    stored: Stored, kind: RowKind, population: str, asked: Mapping[GameId, Deals]
) -> Iterator[pa.Table]:
    games = stored.legend.games
    finders = {game_id: DealFinder(deals, games[game_id]) for game_id, deals in asked.items()}
    for rows in filter(len, stored.tables(kind, complain=False, population=population)):
        game_id = GameId(*(rows[column][0].as_py() for column in GameId._fields))
        if finder := finders.get(game_id):
            yield rows.filter(finder.places(rows) != NOT_ASKED)


def asked_evidence(folder: Path, games: Sequence[Game], asked: Mapping[GameId, Deals]) -> Evidence:
    """Every player's rows of the games and deals that a report asked for."""
    stored = Stored(folder)
    population = stored.population_of(games[0], asked[games[0].id])
    frames = {
        kind.name: to_frame(kind, list(_rows(stored, kind, population, asked))) for kind in _TABLES
    }
    return replace(_evidence(stored, frames, population), games=games)


def _only_compared(evidence: Evidence) -> list[Game]:
    """A report has its test player play every game that it is about, and not those beside."""
    if not len(evidence.played(SPIDIKE, TEST_PLAYER)):
        return []
    return [game for game in KLONDIKES.values() if not len(evidence.played(game, TEST_PLAYER))]


def _subjects(evidence: Evidence, choice: GameChoice) -> list[Game]:
    """The chosen games that a folder is about, without those that only served a measurement."""
    held = list(evidence.legend.games.values())
    played = [game for game in held if evidence.ladder(game) or evidence.people(game)]
    changed = {other for game in played for other in changed_games(game).values()}
    solved = [game for game in held if game not in changed and len(evidence.solved(game))]
    aside = [] if choice.variants else _only_compared(evidence)
    return [
        game
        for game in held
        if game in (*played, *solved) and game not in aside and choice.allows(game)
    ]


def _of_population(stored: Stored, population: str, named: Collection[str]) -> Evidence:
    """With the games of the `named` players alone, if there are any."""
    complain = population == stored.populations[0]
    frames = {
        kind.name: to_frame(kind, list(stored.tables(kind, complain, population)))
        for kind in _TABLES
    }
    plays = frames[GAMES.name]
    if any(stored.legend.players[name].kind == PERSON for name in plays["player"].unique()):
        population = population if population == FAIR else LISTED  # a log may bear their name
    if not named:
        return _evidence(stored, frames, population)
    frames[GAMES.name] = plays[plays["player"].isin(list(named))]
    return replace(_evidence(stored, frames, population), named_players=named)


def _is_only_a_reference(evidence: Evidence) -> bool:
    """As the fair shuffles are that `grade` plays beside the deals of a file."""
    return not any(
        evidence.roles_on_ladder(game) or len(evidence.solved(game)) for game in evidence.games
    )


def stored_evidence(folder: Path, plan: Plan) -> list[Evidence]:
    """One for each population of deals, beginning with the one that the report is about.

    They are of the games and players that a plan names, and of all where it names none.
    """
    stored, named = Stored(folder), set[str]()
    if plan.players or plan.chooses_deals:
        plays = to_frame(GAMES, list(stored.tables(GAMES, complain=False)))
        named.update(select_stored(plays, replace(plan, games=Plan().games))["player"])
    found = []
    for population in stored.populations:
        evidence = _of_population(stored, population, named)
        if games := _subjects(evidence, plan.games):
            found.append(replace(evidence, games=games))
    if not found:
        raise InputError(f"{folder} holds no such results. Run some with --out first.")
    return sorted(found, key=_is_only_a_reference)


def _first_deals(evidence: Evidence, game: Game) -> Deals:
    rows = evidence.played(game, evidence.ladder(game)[0].role)
    return evidence.deals_of(game, rows[:_DEALS_TO_SOLVE])


def with_unwon_games_solved(evidence: Evidence, runner: Runner) -> Evidence:
    """Where no deal was won, only the solver can tell weak players from impossible rules."""
    requests = [
        Request(Solve(game, _SOLVER_BUDGET), _first_deals(evidence, game))
        for game in evidence.games
        if sum(score.wins.total for score in evidence.ladder(game)) >= _FEWEST_LOST
        and not evidence.deals_won(game)
        and not len(evidence.solved(game))
    ]
    if not requests:
        return evidence
    found = to_frame(VERDICTS, runner.tables(requests, passing=True))
    verdicts = pd.concat([evidence.frames[VERDICTS.name], found], ignore_index=True)
    return replace(evidence, frames={**evidence.frames, VERDICTS.name: verdicts})
