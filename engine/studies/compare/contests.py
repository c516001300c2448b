"""Comparing players by playing them now. A folder records the design, to be read the same way."""

import dataclasses
import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
import pandas as pd

from pauchok.engine.errors import InputError
from pauchok.engine.game.deals import DEFAULT_DEALS, NumberedDeals
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.plugins.specs import adjusted, split_players
from pauchok.engine.running.frames import to_frame
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.running.tasks import Play, Request, legend_of
from pauchok.engine.storage.entries import ComparisonDesign, Lineup
from pauchok.engine.storage.manifest import Manifest
from pauchok.engine.storage.populations import POPULATION, population_of
from pauchok.engine.storage.tables import GAMES, Legend
from pauchok.engine.studies.compare.pairs import FIXED, compare_games
from pauchok.engine.studies.compare.stopping import DECISION_CAP, DEFAULT_MARGIN, until_decided
from pauchok.engine.studies.rates import parse_share


class Comparison(NamedTuple):
    """Pairs that were tested by one design."""

    pairs: pd.DataFrame  # as `compare_games` gives them
    legend: Legend
    design: ComparisonDesign = FIXED


def checked_margin(margin: object, sequential: bool, ablate: bool, stored: bool) -> float | None:
    """None for a comparison of fixed length."""
    if ablate and (sequential or stored):
        raise InputError(
            "--ablate plays a fixed number of deals. Name one player, leave out "
            "--until-decided, and give any folder with --out."
        )
    if sequential and stored:
        raise InputError(
            "--until-decided plays games. Name the players, and the folder with --out."
        )
    if margin is not None and not sequential:
        raise InputError("--margin belongs to --until-decided. Add that, or leave it out.")
    if not sequential:
        return None
    return parse_share("--margin", DEFAULT_MARGIN if margin is None else margin)


def _without_each_feature(whole: Request[Play]) -> Iterator[tuple[str, Request[Play]]]:
    task, player = whole.task, whole.task.player
    weights = player.weights_in(task.game) if isinstance(player, CompiledPlayer) else {}
    if not any(weights.values()):
        raise InputError(
            f"{player.name} has no weights to take away. Give planner, greedy or a TOML player."
        )
    for feature in (name for name, weight in weights.items() if weight):
        without = dataclasses.replace(task, player=adjusted(player, {feature: 0}))
        yield feature, Request(without, whole.deals)


def _with_baseline(plan: Plan, against: object) -> tuple[Plan, str]:
    """`against` is the name of one of the plan's players, or else a further player."""
    specs = tuple(split_players(against, plan.folder))
    if len(specs) != 1 or not plan.players:
        raise InputError(
            "--against takes one baseline for other players, as in: pauchok compare planner "
            "expert --against greedy"
        )
    if against in [player.name for player in plan.load_players()]:
        return plan, str(against)
    (baseline,) = dataclasses.replace(plan, players=specs).load_players()
    return dataclasses.replace(plan, players=(*plan.players, *specs)), baseline.name


def _lineups(
    requests: Sequence[Request[Play]], manifest: Manifest, finished: bool
) -> Iterator[Lineup]:
    for game, group in itertools.groupby(requests, lambda request: request.task.game):
        plays, (deals, *_) = zip(*group, strict=True)
        population, numbered = manifest.population_of(game, deals), isinstance(deals, NumberedDeals)
        held = min(manifest.deals_held(play.series, population) for play in plays)
        yield Lineup(
            game.id,
            players=tuple(play.player.name for play in plays),
            population=population,
            span=(deals.numbers[0], deals.numbers[-1]) if numbered else None,
            labels=() if numbered else tuple(deals.labels),
            held=held if finished else 0,
        )


class Contest(NamedTuple):
    requests: list[Request[Play]]  # each game's together
    design: ComparisonDesign

    @classmethod
    def of(
        cls, plan: Plan, margin: float | None, ablate: bool, against: object = None
    ) -> "Contest":
        if ablate and against is not None:
            raise InputError("with --ablate the whole player is the baseline. Leave out --against.")
        baseline = None
        if against is not None:
            plan, baseline = _with_baseline(plan, against)
        requests = plan.plays(DEFAULT_DEALS if margin is None else DECISION_CAP)
        if ablate:
            return cls._ablation(plan, requests)
        if len(requests) == len({request.task.game for request in requests}):
            raise InputError(
                "a comparison needs two different players, as in --player greedy,planner."
            )
        design = ComparisonDesign(
            sequential=margin is not None,
            margin=margin,
            adjust_luck=plan.adjust_luck,
            against=(baseline,) if baseline else (),
        )
        return cls(requests, design)

    @classmethod
    def _ablation(cls, plan: Plan, whole: list[Request[Play]]) -> "Contest":
        if len(plan.players) != 1:
            raise InputError("--ablate takes one player, as in: pauchok compare my.toml --ablate")
        requests, ablated = [], {}
        for request in whole:
            requests.append(request)
            for feature, without in _without_each_feature(request):
                requests.append(without)
                ablated[without.task.player.name] = feature
        return cls(requests, ComparisonDesign(adjust_luck=plan.adjust_luck, ablated=ablated))

    def _record(self, runner: Runner, played: Sequence[Request[Play]], finished: bool) -> None:
        if store := runner.store:
            lineups = tuple(_lineups(played, store.manifest, finished))
            store.record(msgspec.structs.replace(self.design, lineups=lineups))

    def play(self, runner: Runner) -> Comparison:
        if self.design.margin is None:
            tables = runner.tables(self.requests)
        else:  # recorded first too, so that an interrupted run is not read as of fixed length
            first_deals = [Request(task, deals[:1]) for task, deals in self.requests]
            runner.admit(first_deals)
            self._record(runner, first_deals, finished=False)
            tables = until_decided(runner, self.requests, self.design)
        pieces = zip(self.requests, tables, strict=True)
        played = [Request(task, deals[: len(rows)]) for (task, deals), rows in pieces]
        self._record(runner, played, finished=True)
        pairs = compare_games(to_frame(GAMES, tables), self.design)
        pairs[POPULATION] = population_of(self.requests[0].deals)
        return Comparison(pairs, legend_of(self.requests), self.design)


def all_pairs(comparisons: Sequence[Comparison]) -> pd.DataFrame:
    return pd.concat([each.pairs for each in comparisons], ignore_index=True)
