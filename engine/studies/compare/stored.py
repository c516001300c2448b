"""Comparing stored games. A comparison that a folder records is tested as it was designed."""

import itertools
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import pandas as pd

from pauchok.engine.errors import InputError, checked_path, quote, unknown_name
from pauchok.engine.game.decks import deck_texts
from pauchok.engine.game.shuffles import shuffled_decks
from pauchok.engine.game.variants import Game
from pauchok.engine.plugins.spec_syntax import without_paths
from pauchok.engine.running.frames import (
    DEAL,
    GAME,
    GAME_COLUMNS,
    SERIES,
    by_game_id,
    by_population,
    game_id_of,
    records,
    require_columns,
    to_frame,
)
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.storage.changes import check_same, check_same_game, check_same_player
from pauchok.engine.storage.entries import ComparisonDesign, Lineup
from pauchok.engine.storage.populations import FAIR, POPULATION
from pauchok.engine.storage.reader import Stored
from pauchok.engine.storage.tables import GAMES, NO_LEGEND, Legend, Series
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.luck import check_adjustable, with_luck
from pauchok.engine.studies.compare.pairs import Pairing, nothing_to_pair, pairs_in

DESIGNS = "pauchok designs"  # the key under which a loaded frame's `attrs` carry its folder's
_ONE_GAME = [*SERIES, POPULATION, *DEAL]
_RENAME = "Run one of them under another name."
_BATCH = 100_000


def _check_pair(where: str, first: Series, second: Series) -> None:
    check_same_game(where, first, second, "These runs cannot be paired.")
    check_same_player(where, first.player, second.player, _RENAME)
    if first.key == second.key and first.player and second.player:
        old, new = (
            {**each.player.build, "seed": each.seed} for each in (first, second) if each.player
        )
        check_same(f"{where}, player {second.player.name}", old, new, _RENAME)


def _check_agreement(folders: Sequence[Stored]) -> None:
    for earlier, later in itertools.combinations(folders, 2):
        for first, second in itertools.product(earlier.manifest.series, later.manifest.series):
            _check_pair(f"in {later.folder}", first, second)


def _check_same_cards(games: pd.DataFrame) -> None:
    own = games.dropna(subset="label").drop_duplicates([*GAME, "label", "cards"])
    if len(doubled := own[own.duplicated([*GAME, "label"])]):
        raise InputError(
            f"deal {quote(doubled['label'].iloc[0])} has other cards in each folder. Compare "
            "runs on one file."
        )


def _numbers_by_cards(game: Game, rows: pd.DataFrame) -> dict[str, int]:
    """The numbered deals among the rows that also came from a file."""
    numbers = rows["deal"].dropna().drop_duplicates().to_numpy("int64")
    wanted, found = set(rows["cards"].dropna()), dict[str, int]()
    for start in range(0, len(numbers), _BATCH):
        batch = numbers[start : start + _BATCH]
        texts = zip(deck_texts(shuffled_decks(game, batch)), batch.tolist(), strict=True)
        found |= {cards: number for cards, number in texts if cards in wanted}
    return found


def _one_name_a_deck(game: Game, rows: pd.DataFrame) -> pd.DataFrame:
    """A deck goes by its number if it has one among the rows, and otherwise by its first id."""
    rows = rows.drop_duplicates(_ONE_GAME)
    if rows["label"].isna().all():
        return rows
    known = _numbers_by_cards(game, rows)
    numbers = pd.array([known.get(cards) for cards in rows["cards"]], pd.Int64Dtype())
    first_ids = rows.groupby("cards", sort=False)["label"].transform("first")
    rows = rows.assign(
        deal=rows["deal"].where(pd.isna(numbers), numbers), label=first_ids.where(pd.isna(numbers))
    )
    repeats = rows.duplicated(_ONE_GAME)
    if count := (repeats & rows["label"].notna()).sum():
        logging.getLogger("pauchok").warning(
            f"Note: {count:,} stored games repeat a deck and are left out."
        )
    return rows[~repeats]


def _stored_name(spec: object) -> str:
    return without_paths(str(spec).strip())


def select_stored(frame: pd.DataFrame, plan: Plan, legend: Legend = NO_LEGEND) -> pd.DataFrame:
    """The rows of the games and players that a plan names, and all where it names none."""
    if plan.chooses_deals:
        raise InputError(
            "stored results are used whole. Leave out the choice of deals, or use --out."
        )
    if any(plan.games):
        held = ((legend.game(game_id), rows) for game_id, rows in by_game_id(frame))
        chosen = [rows for game, rows in held if game and plan.games.allows(game)]
        frame = pd.concat([frame[:0], *chosen])
    if not plan.players or "player" not in frame:
        return frame
    names = dict.fromkeys(map(_stored_name, plan.players))
    stored = frame["player"].unique()
    for name in names:
        if name not in stored:
            raise unknown_name("stored player", name, stored)
    return pd.concat([frame[frame["player"] == name] for name in names])


def _players_of(lineup: Lineup, games: pd.DataFrame) -> list[pd.DataFrame]:
    ours = (games[GAME] == list(lineup.game)).all(axis=1) & (games[POPULATION] == lineup.population)
    return [games[ours & (games["player"] == name)] for name in lineup.players]


def _rows_of(lineup: Lineup, games: pd.DataFrame) -> pd.DataFrame:
    """Those that were tested, or all if the players have been given more deals since."""
    players = _players_of(lineup, games)
    rows, fewest = pd.concat(players), min(map(len, players))
    if fewest == 0:  # a user has taken a player out of the frame
        return rows[:0]
    if fewest > lineup.held:
        return rows
    if lineup.span:
        return rows[rows["deal"].between(*lineup.span)]
    return rows[rows["label"].isin(lineup.labels) | rows["deal"].astype(str).isin(lineup.labels)]


def _pairings(design: ComparisonDesign) -> set[Pairing]:
    return {
        Pairing(lineup.game, lineup.population, frozenset(players))
        for lineup in design.lineups
        for players in itertools.combinations(lineup.players, 2)
    }


def _as_designed(
    games: pd.DataFrame, chosen: pd.DataFrame, designs: Sequence[ComparisonDesign], plan: Plan
) -> Iterator[tuple[pd.DataFrame, ComparisonDesign]]:
    """A family is tested whole, and then cut to the pairs that are chosen and in no newer one."""
    series = {(game_id_of(row), row["player"]) for row in records(chosen[SERIES].drop_duplicates())}
    shown: set[Pairing] = set()

    def is_wanted(pair: dict[str, object]) -> bool:
        game, players = game_id_of(pair), frozenset((str(pair["first"]), str(pair["second"])))
        is_new = Pairing(game, str(pair[POPULATION]), players) not in shown
        return is_new and all((game, player) in series for player in players)

    for design in designs:
        rows = pd.concat([_rows_of(lineup, games) for lineup in design.lineups])
        has_luck = "luck" in rows and bool(rows["luck"].notna().all())
        adjust_luck = has_luck and (design.adjust_luck or plan.adjust_luck)
        if plan.adjust_luck and not has_luck:  # only the chosen players' luck was measured
            rows, adjust_luck = rows[rows.index.isin(chosen.index)], True
        design = msgspec.structs.replace(design, adjust_luck=adjust_luck)
        pairs = pairs_in(rows, design)
        yield pairs[list(map(is_wanted, records(pairs)))], design
        shown |= _pairings(design)


def _compare(
    games: pd.DataFrame,
    plan: Plan,
    legend: Legend,
    designs: Sequence[ComparisonDesign],
    against: object,
    one_folder: bool,
) -> list[Comparison]:
    """The recorded families, and then one of all the other pairs."""
    chosen, recorded = select_stored(games, plan, legend), designs if one_folder else ()
    baseline = () if against is None else (_stored_name(against),)
    if baseline:
        if baseline[0] not in (players := chosen["player"].unique()):
            raise unknown_name("stored player", baseline[0], players)
        recorded = [design for design in recorded if design.against == baseline]
    families = list(_as_designed(games, chosen, recorded, plan))
    done = {pairing for pairs, design in families if len(pairs) for pairing in _pairings(design)}
    lineups = (lineup for design in designs if design.sequential for lineup in design.lineups)
    stopped = any(len(rows) for lineup in lineups for rows in _players_of(lineup, chosen))
    others = ComparisonDesign(sequential=stopped, adjust_luck=plan.adjust_luck, against=baseline)
    if legend.games:  # a user's frame has no cards
        named = (_one_name_a_deck(legend.games[game], rows) for game, rows in by_game_id(chosen))
        chosen = pd.concat([chosen[:0], *named])
    families.append((pairs_in(chosen, others, done), others))
    if not any(len(pairs) for pairs, _ in families):
        raise nothing_to_pair(chosen)
    found = [Comparison(pairs, legend, design) for pairs, design in families if len(pairs)]
    if baseline and len(found) > 1:  # no one record has them all, so they are a new family
        return [Comparison(pairs_in(chosen, others), legend, others)]
    return found


def _games_in(stored: Stored) -> pd.DataFrame:
    """`folder` and `stored_label` say where a game is, whatever its deal comes to be called."""
    games = to_frame(GAMES, list(stored.tables_with_populations(GAMES)))
    return by_population(games).assign(
        folder=str(stored.folder), stored_label=lambda rows: rows["label"]
    )


def _compare_folders(
    paths: Sequence[Path], plan: Plan, runner: Runner, against: object
) -> list[Comparison]:
    folders = [Stored(path) for path in dict.fromkeys(paths)]
    _check_agreement(folders)
    manifests = [stored.manifest for stored in folders]
    legend = Legend.of(series for manifest in manifests for series in manifest.series)
    games = pd.concat(map(_games_in, folders), ignore_index=True)
    if len(folders) > 1:
        _check_same_cards(games)
    if plan.adjust_luck:
        chosen = select_stored(games, plan, legend)
        check_adjustable(chosen, plan.fair_shuffles)
        games["luck"] = games["luck"].fillna(with_luck(chosen, manifests, runner)["luck"])
    designs = [design for manifest in manifests for design in manifest.comparisons]
    return _compare(games, plan, legend, designs, against, one_folder=len(folders) == 1)


def _compare_frame(games: pd.DataFrame, plan: Plan, against: object) -> list[Comparison]:
    require_columns(games, GAME_COLUMNS, "pauchok.run")
    designs = msgspec.convert(games.attrs.get(DESIGNS, []), list[ComparisonDesign])
    lists = {lineup.population for design in designs for lineup in design.lineups} - {FAIR}
    if POPULATION not in games and len(lists) == 1:  # the column is left out for a lone list
        games = games.assign(**{POPULATION: lists.pop()})
    if plan.adjust_luck:
        check_adjustable(select_stored(games, plan), plan.fair_shuffles)
    return _compare(by_population(games), plan, NO_LEGEND, designs, against, one_folder=True)


def compare_results(
    results: pd.DataFrame | str | Path | list[str],
    plan: Plan,
    runner: Runner,
    against: object = None,
) -> list[Comparison]:
    """Of a frame, a folder or several. The runner is not yet open; it may have luck to measure."""
    if against is not None and plan.players:  # a choice of players takes the baseline in
        plan = replace(plan, players=(*plan.players, str(against)))
    if isinstance(results, pd.DataFrame):
        return _compare_frame(results, plan, against)
    folders = results if isinstance(results, list) and results else [results]
    paths = [checked_path("results", folder) for folder in folders]
    return _compare_folders(paths, plan, runner, against)
