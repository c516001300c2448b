"""`pauchok compare`"""

import os
import shlex
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang

if TYPE_CHECKING:
    from pauchok.engine.running.plans import Plan
    from pauchok.engine.running.tasks import Play, Request
    from pauchok.engine.studies.compare.ablation import Ablation
    from pauchok.engine.studies.compare.contests import Comparison

PlayFlags = Callable[[str], list[str]]  # what `play` needs to show a player's game of a deal again


def _flags_for_played(plan: "Plan", requests: Sequence["Request[Play]"]) -> PlayFlags:
    specs = {task.player.name: task.player.spec for task, _ in requests}
    seed = ["--seed", str(plan.seed)] if plan.seed else []
    own = ["--deals-from", str(plan.deals_from)] if plan.deals_from else []
    return lambda player: ["--player", specs[player], *seed, *own]


def _flags_for_stored(folders: Sequence[str]) -> PlayFlags:
    from pauchok.engine.storage.reader import Stored

    homes = {name: folder for folder in folders for name in Stored(folder).legend.players}
    return lambda player: ["--player", player, "--from", homes[player]]


def _save_figures(comparison: "Comparison", flags: options.Flags) -> None:
    from pauchok.cli import output

    if flags["plot"] or (flags["out"] and not flags["no_plot"]):
        from pauchok.reports.plots.pairs import draw_differences, draw_head_to_head

        drawings = {
            "differences": lambda: draw_differences(comparison.pairs, comparison.legend),
            "head-to-head": lambda: draw_head_to_head(comparison.pairs, comparison.legend),
        }
        output.save_figures(flags, drawings)


def _present(comparison: "Comparison", play_flags: PlayFlags, flags: options.Flags) -> None:
    from pauchok.cli import output
    from pauchok.engine.studies.compare.pairs import public_columns
    from pauchok.reports.comparison_text import comparison_text

    def text() -> str:
        return comparison_text(comparison, lambda player: shlex.join(play_flags(player)))

    table = public_columns(comparison.pairs)
    output.show(table, flags["form"], text)
    output.save_table(flags, "comparison", table)
    output.save_summary(flags)
    _save_figures(comparison, flags)


def _ablate(ablation: "Ablation", flags: options.Flags) -> None:
    from pauchok.cli import output
    from pauchok.engine.studies.compare.pairs import public_columns
    from pauchok.reports.comparison_ablation import ablation_text, plot_ablation

    with options.runner_from(flags) as runner:
        output.check_plot_file(flags)
        comparison = ablation.play(runner)
        table = public_columns(comparison.pairs)
        output.show(table, flags["form"], lambda: ablation_text(comparison))
        output.save_table(flags, "ablation", table)
        output.save_summary(flags)
        output.save_figures(flags, {"ablation": lambda: plot_ablation(comparison)})


@click.command(short_help="Compare players on the same deals.")
@click.argument("sources", nargs=-1, metavar="[DIR | PLAYER]...")
@options.games
@options.players
@options.deals
@click.option("--until-decided", is_flag=True, help="Play until a sequential test decides.")
@click.option("--margin", metavar="1%", help="A difference too small to matter. [1%]")
@click.option("--ablate", is_flag=True, help="Take each of one player's features away in turn.")
@options.luck
@options.workers
@options.out
@options.plots
@lang
@options.output_format()
def compare(
    sources: tuple[str, ...], until_decided: bool, margin: str | None, ablate: bool, **flags: Any
) -> None:
    """Compare two or more players deal by deal, with paired intervals and exact tests.

    Folders of stored results are compared without playing. With --until-decided, --deals is the
    cap, 100,000 unless given.

    \b
    Examples:
      pauchok compare --player greedy,planner --suits 2 --deals 500
      pauchok compare planner planner:budget=100 --variant spidike --until-decided
      pauchok compare results
      pauchok compare my.toml --ablate --suits 2 --plot worth.png
    """
    from pauchok.cli import output
    from pauchok.engine.studies.compare import contests
    from pauchok.engine.studies.compare.ablation import Ablation

    folders = [source for source in sources if os.path.isdir(source)]  # noqa: PTH112
    flags["players"] = (*(source for source in sources if source not in folders), *flags["players"])
    if flags["out"] and not flags["players"] and not folders:
        folders = [flags["out"]]
    plan = options.plan_from(flags)
    within = contests.checked_margin(margin, until_decided, bool(folders))
    if ablate:
        _ablate(Ablation.of(plan, until_decided, bool(folders)), flags)
        return
    runner = options.runner_from(flags)
    stored = contests.compare_folders(folders, plan, runner) if folders else None
    requests = [] if folders else contests.contest(plan, within)
    with runner:
        output.check_plot_file(flags)
        if stored is not None:
            _present(stored, _flags_for_stored(folders), flags)
        else:
            played = contests.play_contest(runner, requests, within)
            _present(played, _flags_for_played(plan, requests), flags)
