"""`report`, as `pauchok` offers it. It joins the engine's study to the page that words it."""

from dataclasses import replace
from pathlib import Path
from typing import Unpack

from pauchok.api.arguments import (
    Names,
    Place,
    Players,
    Playing,
    Suits,
    Workers,
    plan_of,
    runner_of,
    spelt_out,
)
from pauchok.engine.errors import InputError
from pauchok.engine.running.plans import Plan
from pauchok.engine.running.runner import Runner
from pauchok.engine.storage.provenance import published_call
from pauchok.engine.studies.difficulty.folder import stored_evidence, with_unwon_games_solved
from pauchok.engine.studies.difficulty.plan import ReportPlan, Scope
from pauchok.engine.studies.difficulty.study import study
from pauchok.reports.language import ENGLISH, speaking
from pauchok.reports.page.building import write_report


def make_report(runner: Runner, results: Place, plan: Plan, scope: Scope, command: str) -> Path:
    """Into the runner's `out`: from stored `results`, or else from games that are played now."""
    if runner.out is None:
        raise InputError("say where the report goes, as in: pauchok report --out report")
    folder = Path(runner.out)
    if results is not None:
        if scope.thorough or scope.budget or plan.undos or plan.seed:
            raise InputError(
                "a report on stored results plays nothing. Use --out alone to play more."
            )
        evidence = stored_evidence(Path(results), plan)
        if not scope.rule_changes:
            evidence = [replace(each, rule_changes=False) for each in evidence]
        with runner:
            evidence = [with_unwon_games_solved(each, runner) for each in evidence]
            return write_report(study(*evidence), folder)
    report_plan = ReportPlan(plan, scope, folder)
    with runner:
        return write_report(study(report_plan.gather(runner, command)), folder)


@spelt_out
def report(
    results: Place = None,
    *,
    variants: Names = None,
    suits: Suits = None,
    players: Players = None,
    budget: int | None = None,
    thorough: bool = False,
    rule_changes: bool = True,
    lang: str = ENGLISH,
    **shared: Unpack[Playing],
) -> Path:
    """Write the difficulty report, and return the path of its page.

    Give `out` to play what it needs into that folder, or `results` to report on a stored folder.
    The other arguments and their defaults are those of the `report` command.
    """
    choices = {"variants": variants, "suits": suits, "players": players}
    plan = plan_of(shared, **choices)
    given = {**choices, **shared, "budget": budget, "thorough": thorough}
    shaping = {
        key: value for key, value in given.items() if value and key not in Workers.__annotations__
    }
    command = published_call("report", shaping | ({} if rule_changes else {"rule_changes": False}))
    runner = runner_of(shared, out=shared.get("out") or results)
    with speaking(lang):
        return make_report(runner, results, plan, Scope(thorough, budget, rule_changes), command)
