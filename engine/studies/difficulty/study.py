"""The whole study: every measurement and verdict of the report, from its evidence."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from pauchok.engine.game.shuffles import FIRST_TRAINING_DEAL
from pauchok.engine.game.variants import Game
from pauchok.engine.storage.tables import GAMES, VERDICTS, Legend
from pauchok.engine.studies.difficulty.advice import ShippedAdvice, advice
from pauchok.engine.studies.difficulty.answer import ShortAnswer, Standing, answer, standing
from pauchok.engine.studies.difficulty.claims import GameLength, TestedClaim, claims, game_lengths
from pauchok.engine.studies.difficulty.contrasts import Ranking
from pauchok.engine.studies.difficulty.design import TEST_PLAYER, CommonTip
from pauchok.engine.studies.difficulty.effects import RuleEffects, rule_effects, tips
from pauchok.engine.studies.difficulty.evidence import Evidence
from pauchok.engine.studies.difficulty.examples import ExampleDeal, examples
from pauchok.engine.studies.difficulty.good_play import GoodPlay, good_play
from pauchok.engine.studies.difficulty.hardness import Hardness, hardness
from pauchok.engine.studies.difficulty.luck import LuckAndSkill, luck
from pauchok.engine.studies.grade.panel import PANEL


class Sources(NamedTuple):
    """Where the figures come from."""

    numbers: range  # from the lowest numbered deal to the highest
    solver_budgets: list[int]
    has_test_player: bool
    was_graded: bool
    seed: int | None
    command: str

    @property
    def has_training_deals(self) -> bool:
        return self.numbers.stop > FIRST_TRAINING_DEAL


@dataclass(frozen=True)
class Difficulty:
    games: list[Game]
    legend: Legend
    population: str  # of every finding but the next
    on_other_deals: list[Standing]
    answer: ShortAnswer
    claims: list[TestedClaim]
    game_lengths: list[GameLength]
    advice: dict[Game, ShippedAdvice]
    tips: dict[Game, Ranking[CommonTip]]
    good_play: dict[Game, GoodPlay]
    luck: LuckAndSkill
    hardness: dict[Game, Hardness]
    rule_effects: RuleEffects | None  # None if they are left out
    examples: dict[Game, list[ExampleDeal]]
    sources: Sources


def _sources(evidence: Evidence) -> Sources:
    solved = [evidence.rows(VERDICTS, game) for game in evidence.games]
    played = [
        evidence.played(g, score.role) for g in evidence.games for score in evidence.ladder(g)
    ]
    played += [evidence.played(game, TEST_PLAYER) for game in evidence.games]
    numbers = pd.concat([rows["deal"] for rows in (*solved, *played)]).dropna()
    seeds = [each.seed for each in evidence.series if each.table == GAMES.name]
    return Sources(
        range(int(numbers.min()), int(numbers.max()) + 1) if len(numbers) else range(0),
        sorted({int(budget) for rows in solved for budget in rows["budget"].unique()}),
        any(len(evidence.played(game, TEST_PLAYER)) for game in evidence.games),
        any(len(evidence.played(game, PANEL[0])) for game in evidence.games),
        next((seed for seed in seeds if seed is not None), None),
        evidence.command,
    )


def study(evidence: Evidence, *others: Evidence) -> Difficulty:
    return Difficulty(
        games=list(evidence.games),
        legend=evidence.legend,
        population=evidence.population,
        on_other_deals=[standing(other, game) for other in others for game in other.games],
        answer=answer(evidence),
        claims=claims(evidence),
        game_lengths=game_lengths(evidence),
        advice=advice(evidence),
        tips=tips(evidence),
        good_play=good_play(evidence),
        luck=luck(evidence),
        hardness=hardness(evidence),
        rule_effects=rule_effects(evidence) if evidence.rule_changes else None,
        examples=examples(evidence),
        sources=_sources(evidence),
    )
