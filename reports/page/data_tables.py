"""The report's CSV files. Their columns and words are the same in every language."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import (
    ADJUSTED_COLUMNS,
    CEILING_COLUMNS,
    SUMMARY_COLUMNS,
    ceiling_row,
    summary_row,
)
from pauchok.engine.statistics.intervals import Estimate
from pauchok.engine.storage.populations import FAIR, POPULATION
from pauchok.engine.studies.difficulty.answer import Standing
from pauchok.engine.studies.difficulty.changes import HOUSE_RULES, changed_games
from pauchok.engine.studies.difficulty.contrasts import ClaimVerdict, Effect
from pauchok.engine.studies.difficulty.effects import RuleEffects
from pauchok.engine.studies.difficulty.evidence import PlayerScore
from pauchok.engine.studies.difficulty.good_play import GOOD, WEAK
from pauchok.engine.studies.difficulty.hardness import BURIED_FEATURES, Feature
from pauchok.engine.studies.difficulty.luck import DealKind
from pauchok.engine.studies.difficulty.study import Difficulty
from pauchok.reports.language import ENGLISH, speaking
from pauchok.reports.page.claim_findings import in_full
from pauchok.reports.page.claims import CRITERIA, SAID_TO_LAST, SAYINGS, left_out
from pauchok.reports.page.tips import how_taken_away, tip_name

Rows = Iterator[dict[str, Any]]

_VERDICTS = {
    ClaimVerdict.HOLDS: "holds",
    ClaimVerdict.FAILS: "does not hold",
    ClaimVerdict.OPEN: "too few deals to tell",
    ClaimVerdict.NOT_MEASURED: "too few deals to tell",
}
_KINDS = {
    DealKind.NEARLY_ANYONE_WINS: "nearly anyone wins",
    DealKind.SOME_PLAYER_WON: "only good play wins",
    DealKind.NO_PLAYER_WON: "no player of ours won",
    DealKind.UNWINNABLE: "cannot be won",
    DealKind.UNSETTLED: "not settled",
}
_FEATURES = {
    Feature.MOVES: "exposed cards that can move",
    Feature.MOVES_IN_SUIT: "exposed cards that can move in suit",
    Feature.EXPOSED_KINGS: "exposed kings",
    Feature.EXPOSED_ACES: "exposed aces",
    Feature.BURIED_KINGS: "buried kings over other cards",
    Feature.DEEP_LOW_CARDS: "aces and twos under three cards or more",
    Feature.CARDS_OVER_PARENTS: "cards somewhere over one they could build on",
    Feature.KINGS_IN_STOCK: "kings in the stock (hidden)",
}


def interval_columns(name: str, estimate: Estimate) -> dict[str, float]:
    return {name: estimate.value, "ci_low": estimate.low, "ci_high": estimate.high}


def _effect_columns(effect: Effect) -> dict[str, float]:
    return {"games": effect.deals} | interval_columns("difference", effect.gain)


def adjusted_columns(score: PlayerScore) -> dict[str, float]:
    return dict(zip(ADJUSTED_COLUMNS, score.adjusted, strict=True)) if score.adjusted else {}


def _ladder_row(game: Game, score: PlayerScore) -> dict[str, Any]:
    series = game.identity | {"player": score.player.name, "mode": score.player.mode}
    values = summary_row(series, score.wins.total, score.wins.part)
    return dict(zip(SUMMARY_COLUMNS, values, strict=True)) | adjusted_columns(score)


def ladder_frame(standings: list[Standing]) -> pd.DataFrame:
    rows = [_ladder_row(each.game, score) for each in standings for score in each.ladder]
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=SUMMARY_COLUMNS)


def ceiling_frame(standings: list[Standing]) -> pd.DataFrame:
    rows = [
        ceiling_row(each.game.identity, each.solved._asdict()) for each in standings if each.solved
    ]
    return pd.DataFrame(rows, columns=CEILING_COLUMNS)


def _claims(study: Difficulty) -> Rows:
    for claim in study.claims:
        yield {
            "claim": claim.saying.value,
            "saying": SAYINGS[claim.saying],
            "criterion": CRITERIA[claim.saying],
            "measurement": " ".join(
                [*map(in_full, [*claim.parts, *claim.asides]), *left_out(claim)]
            ),
            "verdict": _VERDICTS[claim.verdict],
            "measured": claim.verdict is not ClaimVerdict.NOT_MEASURED,
        }


def _game_lengths(study: Difficulty) -> Rows:
    for game, player, moves in study.game_lengths:
        named = {"said_to_last": SAID_TO_LAST[game], "player": player}
        yield game.identity | named | interval_columns("moves", moves)


def _tip_lists(study: Difficulty) -> Rows:
    for game, found in study.advice.items():
        lists = [("best", length, w.total, w.estimate) for length, w in found.wins.items()]
        if folk := found.folk:
            lists.append(("folk", len(folk.tips), len(folk.deals), folk.win_rate))
        for advice, length, games, rate in lists:
            counts = {"advice": advice, "tips": length, "games": games}
            yield game.identity | counts | interval_columns("win_rate", rate)


def _tips(study: Difficulty) -> Rows:
    for game, ranking in study.tips.items():
        for tip, effect in ranking.effects.items():
            named = {"tip": tip_name(tip), "taken_away": how_taken_away(tip)}
            players = dict(zip(("with", "without"), effect.players, strict=True))
            yield game.identity | named | players | _effect_columns(effect)


def _good_play(study: Difficulty) -> Rows:
    for game, found in study.good_play.items():
        for measure, difference in (*found.habits.items(), *found.mistakes.items()):
            yield (
                game.identity
                | {"measure": measure.value, "games": found.deals}
                | {WEAK: difference.weak.value, GOOD: difference.good.value}
                | interval_columns("difference", difference.gap)
                | {"clear": difference.clear}
            )


def _kinds(study: Difficulty) -> Rows:
    for game, kinds in study.luck.kinds.items():
        for kind, deals in kinds.counts.items():
            share = interval_columns("share", kinds.share(kind).estimate)
            yield game.identity | {"kind": _KINDS[kind], "deals": deals} | share


def _lost_games(study: Difficulty) -> Rows:
    for game, lost in study.luck.lost_games.items():
        means = {"turned_up": lost.turned_up, "removed": lost.removed}
        yield game.identity | {"player": lost.player, "lost_games": len(lost.progress)} | means


def _budgets(study: Difficulty) -> Rows:
    for game, thinking in study.luck.thinking.items():
        for budget, wins in thinking.wins.items():
            counts = {"budget": budget, "games": wins.total}
            greedy = {"greedy_win_rate": thinking.greedy.estimate.value}
            yield game.identity | counts | interval_columns("win_rate", wins.estimate) | greedy


def _hardness(study: Difficulty) -> Rows:
    for game, found in study.hardness.items():
        for feature, effect in found.effects.items():
            hidden = game.variant.face_down and feature in BURIED_FEATURES
            name = f"{_FEATURES[feature]} (hidden)" if hidden else _FEATURES[feature]
            named = {"player": found.player, "feature": name}
            yield game.identity | named | _effect_columns(effect) | {"held_up": effect.clear}


def _house_rules(effects: RuleEffects) -> Rows:
    for game, ranking in effects.rankings.items():
        for change, effect in ranking.effects.items():
            if change in HOUSE_RULES:
                named = {"switch": HOUSE_RULES[change], "player": effect.players[0]}
                yield game.identity | named | _effect_columns(effect)


def _changes(effects: RuleEffects) -> Rows:
    for game, ranking in effects.rankings.items():
        for change, effect in ranking.effects.items():
            rules = changed_games(game)[change].rules_label
            named = {"key": change.key, "changed_rules": rules, "player": effect.players[0]}
            marks = {"clear": effect.clear, "fitted": (game, change) not in effects.unfitted}
            yield game.identity | named | _effect_columns(effect) | marks


def _house_rule_ceilings(effects: RuleEffects) -> Rows:
    names = [f"{when}{end}" for when in ("before", "after") for end in ("", "_low", "_high")]
    for game, change, before, after in effects.ceilings:
        if change in HOUSE_RULES:
            shares = dict(zip(names, [*before.estimate, *after.estimate], strict=True))
            yield game.identity | {"switch": HOUSE_RULES[change], "deals": before.deals} | shares


def _deals_to_try(study: Difficulty) -> Rows:
    for game, examples in study.examples.items():
        for example in examples:
            yield game.identity | {
                "deal": example.deal,
                "level": example.level or "ungraded",
                "in_pysolfc": example.in_pysolfc,
                "moves": list(map(str, example.solution)),
            }


_TABLES = {
    "claims": _claims,
    "game-lengths": _game_lengths,
    "tip-lists": _tip_lists,
    "tips": _tips,
    "good-play": _good_play,
    "luck-and-skill": _kinds,
    "lost-games": _lost_games,
    "budgets": _budgets,
    "hardness": _hardness,
    "deals-to-try": _deals_to_try,
}
_RULE_TABLES = {
    "house-rules": _house_rules,
    "changes": _changes,
    "house-rule-ceilings": _house_rule_ceilings,
}


def data_tables(study: Difficulty) -> dict[str, pd.DataFrame | None]:
    """None for one that has no rows. Unless all deals are fair, a column says which they are."""
    standings = [*study.answer.shown, *study.on_other_deals]
    rates, shares = ladder_frame(standings), ceiling_frame(standings)
    with speaking(ENGLISH):
        frames = {name: pd.DataFrame(list(rows(study))) for name, rows in _TABLES.items()}
    for name, rows_of in _RULE_TABLES.items():
        frames[name] = pd.DataFrame(list(rows_of(study.rule_effects)) if study.rule_effects else [])
    if any(each.population != FAIR for each in standings):
        rates[POPULATION] = [each.population for each in standings for _ in each.ladder]
        shares[POPULATION] = [each.population for each in standings if each.solved]
        for frame in frames.values():
            frame[POPULATION] = study.population
    found = {name: frame if len(frame) else None for name, frame in frames.items()}
    return {"ladder": rates, "ceilings": shares, **found}
