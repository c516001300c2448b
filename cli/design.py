"""`pauchok design`"""

from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


@click.command(short_help="Search a sweep of rules for games with the win rate that you want.")
@click.argument("experiment", metavar="EXPERIMENT.toml")
@click.option("--win-rate", required=True, metavar="35%", help="The share of deals to be won.")
@click.option("--within", metavar="5%", help="How far off is still near. [5%; less near the ends]")
@click.option("--count", metavar="N", help="The most games to give. [6]")
@options.games
@click.option("--player", "players", multiple=True, metavar="SPEC", help="Whose rate. [planner]")
@click.option("--deals", metavar="N", help="How many fresh deals measure a finalist. [1000]")
@click.option("--first-deal", metavar="K", help="Where those deals start. [1]")
@click.option("--budget", metavar="N", help="The solver's positions for each deal. [200,000]")
@options.seed
@options.encoding
@options.workers
@click.option("--out", metavar="DIR", help="For the games' files and the page; resumes from it.")
@options.output_format()
@lang
def design(experiment: str, form: str, **flags: Any) -> None:
    """Find games whose win rate is near the one you want, ranked by how much skill matters.

    The candidates are all the games that the file's [sweep] spans. They are screened on training
    deals, and the finalists are measured on fresh ones. Each is written as a game file, beside a
    page with its rules. Flags override the file.

    \b
    Example:
      pauchok design examples/design.toml --win-rate 35% --out designs
    """
    from pauchok.api.designing import make_design
    from pauchok.cli import output
    from pauchok.engine.studies.design.study import DesignBrief
    from pauchok.reports.design.sentences import design_text, notes

    asked = {name: flags[name] for name in ("win_rate", "within", "count", "budget")}
    brief = DesignBrief.of(options.plan_from(flags, experiment), **asked)
    result, page = make_design(brief, options.runner_from(flags))
    output.show(result.rows, form, lambda: design_text(result))
    if form != "table":
        for note in notes(result):
            click.echo(note, err=True)
    output.note(f"Saved {page}")
