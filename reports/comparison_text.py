"""A comparison of players, in tables and plain sentences."""

import shlex
from collections.abc import Callable, Iterator
from typing import Any

from pauchok.engine.game.terms import PERSON
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import by_game_id, game_id_of, records
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import PROGRESS
from pauchok.reports.tables import text_table
from pauchok.reports.wording import (
    about,
    counted,
    listed,
    percent,
    player_label,
    points,
    points_range,
    signed,
)

RARE_WINS = 0.1

Pair = dict[str, Any]


def _label(pair: Pair, side: str) -> str:
    return player_label(pair[side], pair[f"{side}_mode"])


def _undecided(pair: Pair, margin: float | None) -> str:
    names = sorted([_label(pair, "first"), _label(pair, "second")])
    opening = f"No clear difference between {names[0]} and {names[1]}"
    if margin is not None and -margin <= pair["ci_low"] and pair["ci_high"] <= margin:
        return f"{opening}: it is shown to be within {100 * margin:g} points."
    opening += "" if margin is None else " when the deals ran out"
    if pair["deals_to_settle"] is None:
        return (
            f"{opening}: they won equally often. About {about(pair['deals_for_a_point'])} deals "
            "would show a gap of one point."
        )
    return (
        f"{opening}. If the gap seen is real, about {about(int(pair['deals_to_settle']))} deals "
        "would settle it."
    )


def verdict_sentence(pair: Pair, margin: float | None = None) -> str:
    """The same sentence, whichever player was named first."""
    if pair["better"] is None:
        return _undecided(pair, margin)
    sides = ("first", "second") if pair["better"] == pair["first"] else ("second", "first")
    gap, low, high = (points(value).lstrip("+") for value in _seen_from(pair, sides[0]))
    return (
        f"{_label(pair, sides[0])} is better than {_label(pair, sides[1])}, by {gap} points "
        f"({low} to {high}) on {counted(pair['games'], 'deal')}."
    )


def _adjusted_sentence(pair: Pair, margin: float | None) -> str:
    low, high, better = pair["adjusted_low"], pair["adjusted_high"], pair["adjusted_better"]
    adjusted = pair | {"difference": pair["adjusted"], "ci_low": low, "ci_high": high}
    if better is not None:
        return f"With the luck taken out, {verdict_sentence(adjusted | {'better': better})}"
    if margin is not None and -margin <= low and high <= margin:
        finding = f"is shown to be within {100 * margin:g} points"
    else:
        finding = "is not clear" if margin is None else "was not clear when the deals ran out"
    names = listed(sorted([pair["first"], pair["second"]]))
    return f"With the luck taken out, the difference between {names} {finding}."


def _verdicts(pair: Pair, margin: float | None) -> list[str]:
    if "adjusted" not in pair:
        return [verdict_sentence(pair, margin)]
    plain = [verdict_sentence(pair)] if margin is None else []
    return [*plain, _adjusted_sentence(pair, margin)]


def _seen_from(pair: Pair, side: str) -> tuple[float, float, float]:
    if side == "first":
        return pair["difference"], pair["ci_low"], pair["ci_high"]
    return -pair["difference"], -pair["ci_high"], -pair["ci_low"]


def _progress_sentence(pair: Pair) -> str:
    gaps = [
        f"{signed(pair[f'{name}_difference'], 2)} cards {name.replace('_', ' ')} "
        f"({signed(pair[f'{name}_low'], 2)} to {signed(pair[f'{name}_high'], 2)})"
        for name in PROGRESS
        if name == "removed" or pair["turns_cards_up"]
    ]
    return f"Progress a game, {pair['first']} minus {pair['second']}: {', '.join(gaps)}."


def _partings(game: Game, pair: Pair, play_flags: Callable[[str], str]) -> Iterator[str]:
    for side, other in (("first", "second"), ("second", "first")):
        for deal in pair[f"{side}_examples"]:
            yield f"Only {pair[side]} wins deal {deal}:"
            for player in (pair[side], pair[other]):
                flags, key = f"{game.flags} {play_flags(player)}", shlex.quote(str(deal))
                yield (
                    f"  pauchok play {flags} -- {key}"
                    if key.startswith("-")
                    else f"  pauchok play {key} {flags}"
                )


def _table(pairs: list[Pair]) -> str:
    heading = ["first", "second", "deals", "first wins", "second wins", "only first", "only second"]
    rows = [
        [
            *(_label(pair, side) for side in ("first", "second")),
            f"{pair['games']:,}",
            *(percent(pair[f"{side}_win_rate"]) for side in ("first", "second")),
            *(f"{pair[f'only_{side}']:,}" for side in ("first", "second")),
            points(pair["difference"]),
            points_range(pair["ci_low"], pair["ci_high"]),
            "<0.0001" if pair["p_value"] < 0.0001 else f"{pair['p_value']:.4f}",
        ]
        for pair in pairs
    ]
    heading += ["difference", "95% interval", "p"]
    if "adjusted" in pairs[0]:
        heading += ["luck taken out", "95% interval"]
        for row, pair in zip(rows, pairs, strict=True):
            interval = points_range(pair["adjusted_low"], pair["adjusted_high"])
            row += [points(pair["adjusted"]), interval]
    return text_table(heading, rows)


def _method(margin: float | None) -> str:
    if margin is None:
        return (
            "Differences are in points, first minus second. p: exact McNemar, Holm-adjusted "
            "over all rows."
        )
    return (
        "Differences are plain estimates in points, first minus second; stopping early tends to "
        "enlarge them.\nIntervals and p-values are sequential, and hold for all rows together."
    )


def comparison_text(comparison: Comparison, play_flags: Callable[[str], str]) -> str:
    lines, margin = [], comparison.margin
    for game_id, rows in by_game_id(comparison.pairs):
        game = comparison.legend.games[game_id]
        lines += [game.title, _table(records(rows)), ""]
        for pair in records(rows):
            rare = (
                game.suits == 4 or max(pair["first_win_rate"], pair["second_win_rate"]) < RARE_WINS
            )
            kinds = [comparison.legend.players[pair[side]].kind for side in ("first", "second")]
            details = [
                *([_progress_sentence(pair)] if rare else []),
                *(_partings(game, pair, play_flags) if PERSON not in kinds else []),
            ]
            lines += [*_verdicts(pair, margin), *(f"  {line}" for line in details), ""]
    return "\n".join([*lines, _method(margin)])


def gain_text(comparison: Comparison) -> str:
    (pair,) = records(comparison.pairs)
    game = comparison.legend.games[game_id_of(pair)]
    return (
        f"{game.title}, deals 1–{pair['games']:,}, none of them trained on: "
        f"{percent(pair['second_win_rate'])} before tuning and {percent(pair['first_win_rate'])} "
        f"after.\nThe gain is {points(pair['difference'])} points (95% interval "
        f"{points_range(pair['ci_low'], pair['ci_high'])})."
    )
