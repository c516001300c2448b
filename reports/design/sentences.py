"""What a search for games found, in sentences."""

import math

from pauchok.engine.game.variants import STANDARD, Game
from pauchok.engine.studies.design.candidates import Combination, GameSpace
from pauchok.engine.studies.design.study import DesignBrief, DesignResult, Finalist
from pauchok.reports.language import gettext, ngettext, number
from pauchok.reports.tables import text_table
from pauchok.reports.wording import (
    percent,
    percent_range,
    player_label,
    points,
    points_range,
    variant_title,
    whole_percent,
)

_MOST_CONFLICTS = 5  # in a terminal; the page has all


def exact_percent(share: float) -> str:
    """As a user would have typed it: 35%, or 2.5%."""
    digits = len(f"{100 * share:.3f}".rstrip("0").partition(".")[2])
    return gettext("{number}%", number=number(100 * share, digits))


def player_name(brief: DesignBrief) -> str:
    return player_label(brief.testers.own.name, brief.testers.own.mode)


def combination_text(combination: Combination) -> str:
    variant, suits, labels = combination
    game = ngettext(
        "{game}, {count} suit", "{game}, {count} suits", suits, game=variant_title(variant)
    )
    return f"{game}: {', '.join(labels)}" if labels and labels != (STANDARD,) else game


def origin(finalist: Finalist) -> str:
    swept = finalist.trial.candidate.swept
    return combination_text(Combination(swept.unchanged, swept.suits, swept.labels))


def _nearest_sentence(result: DesignResult) -> str:
    if len(result.finalists) > 1:
        return gettext("Here are the nearest on each side: one harder and one easier.")
    if result.brief.goal.is_easier_than(result.finalists[0].trial):
        return gettext("Here is the nearest. It is harder, and no easier game was found.")
    return gettext("Here is the nearest. It is easier, and no harder game was found.")


def finding(result: DesignResult) -> str:
    goal = result.brief.goal
    values = {
        "player": player_name(result.brief),
        "low": exact_percent(max(goal.win_rate - goal.within, 0)),
        "high": exact_percent(min(goal.win_rate + goal.within, 1)),
    }
    if not result.goal_is_met:
        none = gettext(
            "Nothing is near the target: no game was found in which {player} wins {low} to {high} "
            "of the deals.",
            **values,
        )
        return f"{none} {_nearest_sentence(result)}"
    found = ngettext(
        "Here is {count} game in which {player} wins {low} to {high} of the deals.",
        "Here are {count} games in which {player} wins {low} to {high} of the deals.",
        len(result.finalists),
        **values,
    )
    if len(result.finalists) == 1:
        return found
    order = gettext("The one in which skill matters most comes first.")
    return f"{found} {order}"


def model_notes(brief: DesignBrief) -> list[str]:
    note = gettext("This player is a model of a person. Real people's chances may differ.")
    return [note] * brief.is_for_a_model


def space_sentences(space: GameSpace) -> list[str]:
    sentences = [
        ngettext(
            "The sweep has {count} combination.",
            "The sweep has {count} combinations.",
            space.combinations,
        )
    ]
    if space.impossible:
        sentences.append(
            ngettext("{count} is impossible.", "{count} are impossible.", len(space.impossible))
        )
    if space.repeated:
        sentences.append(
            ngettext(
                "{count} comes to the same game as another.",
                "{count} come to the same game as another.",
                space.repeated,
            )
        )
    played = ngettext(
        "{count} game was tried.", "{count} different games were tried.", len(space.candidates)
    )
    return [*sentences, played]


def by_conflict(space: GameSpace) -> dict[Combination, list[Combination]]:
    """The impossible combinations, under the few keys that make them so."""
    groups: dict[Combination, list[Combination]] = {}
    for combination in space.impossible:
        groups.setdefault(combination.conflict(), []).append(combination)
    return groups


def conflict_text(conflict: Combination, count: int) -> str:
    return ngettext(
        "{rules} ({count} combination)",
        "{rules} ({count} combinations)",
        count,
        rules=combination_text(conflict),
    )


def _impossible_lines(space: GameSpace) -> list[str]:
    groups = list(by_conflict(space).items())
    lines = [
        gettext(
            "Impossible: {rules}. The cause: {cause}",
            rules=conflict_text(conflict, len(combinations)),
            cause=conflict.fault(),
        )
        for conflict, combinations in groups[:_MOST_CONFLICTS]
    ]
    if len(lines) < len(groups):
        lines.append(gettext("The page names every impossible combination."))
    return lines


def measurement(result: DesignResult) -> str:
    deals = result.brief.deals.numbers
    return gettext(
        "The figures are from deals {first} to {last}, which the search did not use.",
        first=number(deals[0]),
        last=number(deals[-1]),
    )


def dropped_sentences(result: DesignResult) -> list[str]:
    missed = sum(not result.brief.goal.is_met_by(trial) for trial in result.measured)
    if not (missed and result.goal_is_met):
        return []
    return [
        ngettext(
            "{count} more game looked right there, but missed the target on fresh deals.",
            "{count} more games looked right there, but missed the target on fresh deals.",
            missed,
        )
    ]


def suits_sentence(game: Game) -> str:
    if game.suits == 1:
        return gettext("All cards are of one suit.")
    if game.suits == 2:
        return gettext("There are two suits, one black and one red.")
    return gettext("There are four suits.")


def skill_key() -> str:
    return gettext(
        "The skill gap is how many more deals in a hundred are won by planner, which looks ahead, "
        "than by greedy, which does not."
    )


def winnable_key(result: DesignResult) -> str:
    return ngettext(
        "The winnable share is of the first {count} deal, with every card known. Its interval "
        "counts unknown deals as lost at its low end and as won at its high end.",
        "The winnable share is of the first {count} deals, with every card known. Its interval "
        "counts unknown deals as lost at its low end and as won at its high end.",
        result.finalists[0].solved,
    )


def figure_headings() -> list[str]:
    return [
        gettext("win rate"),
        gettext("skill gap"),
        gettext("proved winnable"),
        gettext("left unknown"),
        gettext("moves in a win"),
    ]


def figures(finalist: Finalist) -> list[str]:
    rate, gap, winnable = finalist.trial.rate, finalist.trial.skill_gap, finalist.winnable
    return [
        f"{percent(rate.value)} ({percent_range(rate.low, rate.high)})",
        f"{points(gap.value)} ({points_range(gap.low, gap.high)})",
        f"{percent(winnable.value)} ({percent_range(winnable.low, winnable.high)})",
        percent(finalist.unknown / finalist.solved),
        "" if math.isnan(finalist.trial.moves) else number(finalist.trial.moves),
    ]


def summary_sentences(finalist: Finalist, brief: DesignBrief) -> list[str]:
    trial = finalist.trial
    own = gettext(
        "{player} wins {share} of the deals.",
        player=player_name(brief),
        share=whole_percent(trial.rate.value),
    )
    skill = gettext(
        "A player who looks ahead wins {planner} of the deals, and one who does not wins {greedy}.",
        planner=whole_percent(trial.planner_rate.value),
        greedy=whole_percent(trial.greedy_rate.value),
    )
    sentences = [skill] if brief.testers.own.name == brief.testers.planner.name else [own, skill]
    if not math.isnan(trial.moves):
        sentences.append(
            ngettext(
                "A won game takes about {count} move.",
                "A won game takes about {count} moves.",
                round(trial.moves),
            )
        )
    return sentences


def _search_lines(space: GameSpace) -> list[str]:
    return [" ".join(space_sentences(space)), *_impossible_lines(space)]


def notes(result: DesignResult) -> list[str]:
    """What bare rows would leave unsaid."""
    space = result.brief.space
    missed = [] if result.goal_is_met else [finding(result)]
    skipped = _search_lines(space) if space.impossible else []
    return [*missed, *model_notes(result.brief), *skipped]


def design_text(result: DesignResult) -> str:
    ranked = [(str(rank), each) for rank, each in enumerate(result.finalists, 1)]
    paragraphs = [
        [finding(result), *model_notes(result.brief)],
        [text_table(["", *figure_headings()], [[rank, *figures(each)] for rank, each in ranked])],
        [f"{rank}  {each.file}  {origin(each)}" for rank, each in ranked],
        [measurement(result), skill_key(), winnable_key(result)],
        _search_lines(result.brief.space),
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs)
