"""`pauchok report`"""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.engine.errors import InputError

if TYPE_CHECKING:
    from pauchok.engine.studies.difficulty.design import Evidence

_SHAPING = {
    "variants": "--variant",
    "suits": "--suits",
    "rules": "--rule",
    "players": "--player",
    "undos": "--undos",
    "deals": "--deals",
    "first_deal": "--first-deal",
    "deals_from": "--deals-from",
    "seed": "--seed",
    "budget": "--budget",
    "stored": "--from",
    "out": "--out",
}


def _command(flags: options.Flags) -> str:
    """The command again, without the flags that change only how fast it runs."""
    words = ["pauchok", "report", *(["--thorough"] if flags["thorough"] else [])]
    for name, flag in _SHAPING.items():
        values = flags[name] if isinstance(flags[name], tuple) else [flags[name]]
        words += [word for value in values if value is not None for word in (flag, value)]
    return shlex.join(words)


def _stored_evidence(flags: options.Flags) -> "Evidence":
    from pauchok.engine.running.reading import stored_frame
    from pauchok.engine.storage.reader import Stored
    from pauchok.engine.storage.tables import GAMES, VERDICTS
    from pauchok.engine.studies.compare.stored import select_stored
    from pauchok.engine.studies.difficulty.design import Evidence

    if any(flags[name] for name in ("thorough", "budget", "undos", "seed")):
        raise InputError("a report on stored results plays nothing. Use --out alone to play more.")
    stored, plan = Stored(flags["stored"]), options.plan_from(flags)
    plays, verdicts = (
        select_stored(stored_frame(stored, kind), plan, stored.legend) for kind in (GAMES, VERDICTS)
    )
    if not len(plays) and not len(verdicts):
        raise InputError(f"{stored.folder} holds no such results. Run some with --out first.")
    return Evidence.of_stored(plays, verdicts, stored.manifest.seed, _command(flags))


@click.command(short_help="Write the difficulty report.")
@click.argument("folder", required=False, metavar="[DIR]")
@click.option("--from", "stored", metavar="DIR", help="The same as giving DIR.")
@options.out
@click.option("--thorough", is_flag=True, help="Ten times the deals: about an hour.")
@options.games
@options.players
@options.deals
@click.option("--budget", metavar="N", help="The solver's positions for each deal. [300,000]")
@options.workers
def report(folder: str | None, **flags: Any) -> None:
    """Write a one-page report with its figures and tables.

    With --out it plays what it needs and reuses what is stored there; --deals is the most that any
    section uses, and --player adds to the built-in players. Given DIR, it reports on the run
    stored there and plays nothing.

    \b
    Examples:
      pauchok report --out report
      pauchok report results
    """
    from pauchok.cli import output
    from pauchok.engine.running.plans import solver_budget
    from pauchok.engine.studies.difficulty.plan import ReportPlan
    from pauchok.reports.page.building import write_report

    flags["stored"] = folder or flags["stored"]
    if not flags["stored"] and not flags["out"]:
        raise InputError("say where the report goes, as in: pauchok report --out report")
    source: ReportPlan | Evidence
    if flags["stored"]:
        source, flags["out"] = _stored_evidence(flags), flags["out"] or flags["stored"]
    else:
        source = ReportPlan(
            options.plan_from(flags), flags["thorough"], solver_budget(flags["budget"], 0)
        )
    with options.runner_from(flags) as runner:
        evidence = (
            source.gather(runner, _command(flags)) if isinstance(source, ReportPlan) else source
        )
        output.save_summary(flags)
        click.echo(write_report(evidence, Path(flags["out"])))
