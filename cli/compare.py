"""`pauchok compare`"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang

if TYPE_CHECKING:
    from pauchok.engine.studies.compare.commands import PlayCommand
    from pauchok.engine.studies.compare.contests import Comparison


def _save_figures(comparisons: Sequence["Comparison"], flags: options.Flags) -> None:
    from pauchok.cli import output
    from pauchok.engine.studies.compare.contests import all_pairs
    from pauchok.reports.comparison_ablation import plot_ablation
    from pauchok.reports.plots.pairs import draw_differences, draw_head_to_head

    drawings, legend = {}, comparisons[0].legend
    if plain := [each for each in comparisons if not each.design.ablated]:
        drawings["differences"] = lambda: draw_differences(all_pairs(plain), legend)
    if all_met := [each for each in plain if not each.design.against]:
        drawings["head-to-head"] = lambda: draw_head_to_head(all_pairs(all_met), legend)
    if ablations := [each for each in comparisons if each.design.ablated]:
        drawings["ablation"] = lambda: plot_ablation(ablations[0])
    output.save_figures(flags, drawings)


def _present(
    comparisons: Sequence["Comparison"], command: "PlayCommand", flags: options.Flags
) -> None:
    from pauchok.cli import output
    from pauchok.engine.studies.compare.contests import all_pairs
    from pauchok.engine.studies.compare.pairs import public_columns
    from pauchok.reports.comparison_ablation import ablation_text
    from pauchok.reports.comparison_text import baseline_text, comparison_text
    from pauchok.reports.papers import comparisons_for_paper

    def text_of(comparison: "Comparison") -> str:
        if comparison.design.ablated:
            return ablation_text(comparison)
        if comparison.design.against:
            return baseline_text(comparison)
        return comparison_text(comparison, command)

    def text() -> str:
        if flags["form"] == "table":
            return "\n\n".join(map(text_of, comparisons))
        return comparisons_for_paper(comparisons, flags["form"])

    table = public_columns(all_pairs(comparisons))
    output.show(table, flags["form"], text)
    only_ablations = all(each.design.ablated for each in comparisons)
    output.save_table(flags, "ablation" if only_ablations else "comparison", table)
    output.save_summary(flags)
    if flags["plot"] or (flags["out"] and not flags["no_plot"]):
        _save_figures(comparisons, flags)


@click.command(short_help="Compare players on the same deals.")
@click.argument("sources", nargs=-1, metavar="[DIR | PLAYER]...")
@options.games
@options.players
@options.against
@options.deals
@click.option("--until-decided", is_flag=True, help="Play until a sequential test decides.")
@click.option("--margin", metavar="1%", help="A difference too small to matter. [1%]")
@click.option("--ablate", is_flag=True, help="Take each of one player's features away in turn.")
@options.luck
@options.workers
@options.out
@options.plots
@lang
@options.paper_format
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
      pauchok compare results --against greedy --format latex
      pauchok compare my.toml --ablate --suits 2 --plot worth.png
    """
    from pauchok.cli import output
    from pauchok.engine.studies.compare.commands import commands_for_played, commands_for_stored
    from pauchok.engine.studies.compare.contests import Contest, checked_margin
    from pauchok.engine.studies.compare.stored import compare_results

    folders = options.take_players_from(sources, flags)
    if flags["out"] and not flags["players"] and not folders:
        folders = [flags["out"]]
    plan = options.plan_from(flags)
    within = checked_margin(margin, until_decided, ablate, bool(folders))
    runner = options.runner_from(flags)
    if folders:
        stored = compare_results(folders, plan, runner, flags["against"])
        with runner:
            output.check_plot_file(flags)
            _present(stored, commands_for_stored(folders), flags)
        return
    contest = Contest.of(plan, within, ablate, flags["against"])
    with runner:
        output.check_plot_file(flags)
        _present([contest.play(runner)], commands_for_played(plan, contest.requests), flags)
