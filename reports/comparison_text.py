"""A comparison of players, in tables and plain sentences."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from pauchok.engine.game.terms import PERSON
from pauchok.engine.game.variants import Game
from pauchok.engine.running.frames import game_id_of, records
from pauchok.engine.storage.entries import ComparisonDesign
from pauchok.engine.storage.populations import POPULATION
from pauchok.engine.studies.compare.commands import PlayCommand
from pauchok.engine.studies.compare.contests import Comparison
from pauchok.engine.studies.compare.pairs import A_POINT, PROGRESS, without_luck
from pauchok.reports.language import current, deferred, gettext, ngettext, number
from pauchok.reports.tables import text_table
from pauchok.reports.text import panels
from pauchok.reports.wording import (
    listed,
    percent,
    player_label,
    points,
    points_range,
    rounded_up,
    signed,
    span,
)

RARE_WINS = 0.1
_SMALLEST_P = 0.0001
_HEADINGS = (
    deferred("first"),
    deferred("second"),
    deferred("deals"),
    deferred("first wins"),
    deferred("second wins"),
    deferred("only first"),
    deferred("only second"),
)

Pair = dict[str, Any]


def side_label(pair: Pair, side: str) -> str:
    return player_label(pair[side], pair[f"{side}_mode"])


def in_points(margin: float) -> str:
    if margin == A_POINT:
        return gettext("1 point")
    digits = f"{100 * margin:g}".translate(current().number_signs)
    return gettext("{number} points", number=digits)


def _undecided(pair: Pair, margin: float | None) -> str:
    names = listed(sorted([side_label(pair, "first"), side_label(pair, "second")]))
    within = A_POINT if margin is None else margin
    if -within <= pair["ci_low"] and pair["ci_high"] <= within:
        return gettext(
            "No clear difference between {players}: it is shown to be within {margin}.",
            players=names,
            margin=in_points(within),
        )
    if margin is None:
        finding = gettext("No clear difference between {players}.", players=names)
    else:
        finding = gettext(
            "No clear difference between {players} when the deals ran out.", players=names
        )
    if pair["ci_low"] > 0 or pair["ci_high"] < 0:
        caution = gettext(
            "The interval leaves out zero, but the stricter test behind p does not rule out chance."
        )
        finding = f"{finding} {caution}"
    needed = rounded_up(pair["deals_needed"])
    if pair["difference"]:
        advice = ngettext(
            "If the gap seen is real, about {count} deal would settle it.",
            "If the gap seen is real, about {count} deals would settle it.",
            needed,
        )
    else:
        advice = ngettext(
            "They won equally often, and about {count} deal would show a gap of one point.",
            "They won equally often, and about {count} deals would show a gap of one point.",
            needed,
        )
    return f"{finding} {advice}"


def _lead(pair: Pair) -> dict[str, str]:
    """The same words, whichever player was named first."""
    sides = ("first", "second") if pair["better"] == pair["first"] else ("second", "first")
    gap, low, high = (points(value).lstrip("+") for value in _seen_from(pair, sides[0]))
    names = {"better": side_label(pair, sides[0]), "worse": side_label(pair, sides[1])}
    return names | {"gap": gap, "interval": span(low, high)}


def verdict_sentence(pair: Pair, margin: float | None = None) -> str:
    if pair["better"] is None:
        return _undecided(pair, margin)
    return ngettext(
        "{better} is better than {worse}, by {gap} points ({interval}) on {count} deal.",
        "{better} is better than {worse}, by {gap} points ({interval}) on {count} deals.",
        pair["games"],
        **_lead(pair),
    )


def _adjusted_sentence(pair: Pair, margin: float | None) -> str:
    low, high, better = pair["adjusted_low"], pair["adjusted_high"], pair["adjusted_better"]
    if better is not None:
        return ngettext(
            "With the luck taken out, {better} is better than {worse}, by {gap} points "
            "({interval}) on {count} deal.",
            "With the luck taken out, {better} is better than {worse}, by {gap} points "
            "({interval}) on {count} deals.",
            pair["games"],
            **_lead(without_luck(pair)),
        )
    names = listed(sorted([pair["first"], pair["second"]]))
    if margin is None:
        return gettext(
            "With the luck taken out, the difference between {players} is not clear.", players=names
        )
    if -margin <= low and high <= margin:
        return gettext(
            "With the luck taken out, the difference between {players} is shown to be within "
            "{margin}.",
            players=names,
            margin=in_points(margin),
        )
    return gettext(
        "With the luck taken out, the difference between {players} was not clear when the deals "
        "ran out.",
        players=names,
    )


def _verdicts(pair: Pair, design: ComparisonDesign) -> list[str]:
    margin = design.margin
    if "adjusted" not in pair:
        return [verdict_sentence(pair, margin)]
    plain = [verdict_sentence(pair)] if not design.sequential else []
    return [*plain, _adjusted_sentence(pair, margin)]


def _seen_from(pair: Pair, side: str) -> tuple[float, float, float]:
    if side == "first":
        return pair["difference"], pair["ci_low"], pair["ci_high"]
    return -pair["difference"], -pair["ci_high"], -pair["ci_low"]


def _progress_sentence(pair: Pair) -> str:
    values = {"first": pair["first"], "second": pair["second"]}
    for name in PROGRESS:
        values[name] = signed(pair[f"{name}_difference"], 2)
        ends = (signed(pair[f"{name}_{end}"], 2) for end in ("low", "high"))
        values[f"{name}_interval"] = span(*ends)
    if pair["turns_cards_up"]:
        return gettext(
            "Progress a game, {first} minus {second}: {turned_up} cards turned up "
            "({turned_up_interval}), {removed} cards removed ({removed_interval}).",
            **values,
        )
    return gettext(
        "Progress a game, {first} minus {second}: {removed} cards removed ({removed_interval}).",
        **values,
    )


def _partings(game: Game, pair: Pair, command: PlayCommand) -> Iterator[str]:
    for winner, loser in (*pair["first_examples"], *pair["second_examples"]):
        deal = winner["deal"] if pd.isna(winner["label"]) else winner["label"]
        commands = list(filter(None, (command(game, row) for row in (winner, loser))))
        sentence = gettext("Only {player} wins deal {deal}", player=winner["player"], deal=deal)
        yield sentence + (":" if commands else ".")
        yield from (f"  {each}" for each in commands)


def p_text(p_value: float) -> str:
    return f"<{number(_SMALLEST_P, 4)}" if p_value < _SMALLEST_P else number(p_value, 4)


def _table(pairs: list[Pair]) -> str:
    heading = [gettext(each) for each in _HEADINGS]
    rows = [
        [
            *(side_label(pair, side) for side in ("first", "second")),
            number(pair["games"]),
            *(percent(pair[f"{side}_win_rate"]) for side in ("first", "second")),
            *(number(pair[f"only_{side}"]) for side in ("first", "second")),
            points(pair["difference"]),
            points_range(pair["ci_low"], pair["ci_high"]),
            p_text(pair["p_value"]),
        ]
        for pair in pairs
    ]
    heading += [gettext("difference"), gettext("95% interval"), "p"]
    if "adjusted" in pairs[0]:
        heading += [gettext("luck taken out"), gettext("95% interval")]
        for row, pair in zip(rows, pairs, strict=True):
            interval = points_range(pair["adjusted_low"], pair["adjusted_high"])
            row += [points(pair["adjusted"]), interval]
    return text_table(heading, rows)


def _method(design: ComparisonDesign) -> str:
    if not design.sequential:
        return gettext(
            "Differences are in points, first minus second. p: exact McNemar, Holm-adjusted "
            "over all rows."
        )
    estimates = gettext(
        "Differences are plain estimates in points, first minus second; stopping early tends to "
        "enlarge them."
    )
    intervals = gettext("Intervals and p-values are sequential, and hold for all rows together.")
    return f"{estimates}\n{intervals}"


def name_of_test(design: ComparisonDesign, luck_out: bool) -> str:
    if design.sequential:
        return gettext(
            "Play stopped on the results, so the intervals and p are sequential; stopping early "
            "tends to enlarge the differences."
        )
    if luck_out:
        return gettext("The intervals and the test are Student's, for paired results.")
    return gettext("The intervals are Tango's, and the test is McNemar's exact one.")


def adjustment(design: ComparisonDesign, tests: int) -> str:
    if design.sequential or design.ablated:
        return ngettext(
            "The intervals and adjusted p allow for {count} comparison, by Bonferroni's method.",
            "The intervals and adjusted p allow for {count} comparisons, by Bonferroni's method.",
            tests,
        )
    return ngettext(
        "Adjusted p allows for {count} comparison, by Holm's method.",
        "Adjusted p allows for {count} comparisons, by Holm's method.",
        tests,
    )


def _populations_note(comparison: Comparison) -> Iterator[str]:
    if comparison.pairs[POPULATION].nunique() > 1:
        yield gettext("Fair shuffles and each list of deals are tested apart.")


def comparison_text(comparison: Comparison, command: PlayCommand) -> str:
    lines = []
    for title, rows in panels(comparison.pairs, comparison.legend).items():
        game = comparison.legend.games[game_id_of(rows.iloc[0])]
        lines += [title, _table(records(rows)), ""]
        for pair in records(rows):
            rare = (
                game.suits == 4 or max(pair["first_win_rate"], pair["second_win_rate"]) < RARE_WINS
            )
            kinds = [comparison.legend.players[pair[side]].kind for side in ("first", "second")]
            details = [
                *([_progress_sentence(pair)] if rare else []),
                *(_partings(game, pair, command) if PERSON not in kinds else []),
            ]
            lines += [*_verdicts(pair, comparison.design), *(f"  {line}" for line in details), ""]
    return "\n".join([*lines, _method(comparison.design), *_populations_note(comparison)])


def _finding(pair: Pair) -> str:
    if pair["better"] is None:
        return gettext("not clear")
    return gettext("stronger") if pair["better"] == pair["first"] else gettext("weaker")


def _baseline_row(pair: Pair) -> list[str]:
    return [
        side_label(pair, "first"),
        number(pair["games"]),
        *(percent(pair[f"{side}_win_rate"]) for side in ("first", "second")),
        points(pair["difference"]),
        points_range(pair["ci_low"], pair["ci_high"]),
        p_text(pair["p_value"]),
        _finding(pair),
    ]


def _baseline_method(design: ComparisonDesign, tests: int) -> Iterator[str]:
    yield gettext("Differences are in points, the player minus the baseline.")
    if design.adjust_luck:
        yield gettext("The luck is taken out.")
    yield name_of_test(design, design.adjust_luck)
    yield adjustment(design, tests)


def baseline_text(comparison: Comparison) -> str:
    """A line for each player, with the best first."""
    heading = [gettext("player"), gettext("deals"), gettext("win rate"), gettext("baseline")]
    heading += [
        gettext("difference"),
        gettext("95% interval"),
        gettext("adjusted p"),
        gettext("finding"),
    ]
    lines = []
    for title, rows in panels(comparison.pairs, comparison.legend).items():
        pairs = sorted(map(without_luck, records(rows)), key=lambda pair: -pair["difference"])
        baseline = side_label(pairs[0], "second")
        lines += [gettext("{game}: against {baseline}", game=title, baseline=baseline)]
        lines += [text_table(heading, list(map(_baseline_row, pairs))), ""]
    method = _baseline_method(comparison.design, comparison.pairs["tests"].max())
    return "\n".join([*lines, *method, *_populations_note(comparison)])
