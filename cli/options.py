"""Flags that several commands share. The engine gets them as a plan and a runner."""

import logging
import os
import shlex
from collections.abc import Callable, Container
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from pauchok.engine.running.plans import Plan
    from pauchok.engine.running.runner import Runner

Command = TypeVar("Command", bound=Callable[..., Any])
Flags = dict[str, Any]


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _names(flag: str, plural: str, metavar: str, text: str) -> Callable[[Any], Any]:
    return click.option(flag, plural, multiple=True, metavar=metavar, help=text)


def once(*names: str, **settings: Any) -> Callable[[Command], Command]:
    """An option that names one thing. Click would let a second replace the first in silence."""

    def only(_: click.Context, option: click.Parameter, values: tuple[str, ...]) -> str | None:
        if len(set(values)) > 1:
            raise click.UsageError(f"{option.opts[0]} is given twice, and takes one. Keep one.")
        return next(iter(values), None)

    return click.option(*names, multiple=True, callback=only, **settings)


def _hush(_: click.Context, __: click.Parameter, quiet: bool) -> bool:
    logging.getLogger("pauchok").setLevel(logging.WARNING if quiet else logging.INFO)
    return quiet


_rule = _names("--rule", "rules", "NAME", "A house rule, no-NAME to turn one off, or KEY=VALUE.")
games = _together(
    _names(
        "--variant",
        "variants",
        "NAME",
        "Names or .toml files; repeat or use commas. [spiderette,spidike]",
    ),
    _names("--suits", "suits", "N", "Suit counts. [1,2,4 for Spiderette; 4 for the rest]"),
    _rule,
)
one_game = _together(
    _names("--variant", "variants", "NAME", "The game, by name or as a .toml file. [spiderette]"),
    _names("--suits", "suits", "N", "1, 2 or 4. [2 for Spiderette; 4 for the rest]"),
    _rule,
)
encoding = click.option(
    "--encoding", metavar="NAME", help="Your file's encoding, such as cp866, if it cannot be told."
)
deals_from = _together(
    click.option(
        "--deals-from",
        multiple=True,
        metavar="FILE",
        help="Your own deals: numbers, JSON, CSV or .xlsx. May be repeated.",
    ),
    encoding,
)
deals = _together(
    click.option("--deals", metavar="N", help="How many deals. [1000]"),
    click.option("--first-deal", metavar="K", help="Where the range of deals starts. [1]"),
    deals_from,
)
seed = click.option("--seed", metavar="N", help="For the players' random choices. [0]")
players = _together(
    _names(
        "--player",
        "players",
        "SPEC",
        "A built-in name, file.toml or file.py:Class, with options as in planner:budget=500.",
    ),
    click.option("--undos", metavar="K", help="Let planning players go back K times."),
    click.option(
        "--move-timeout", metavar="S", help="Seconds until a Python player has hung. [20]"
    ),
    seed,
)
luck = _together(
    click.option(
        "--adjust-luck",
        is_flag=True,
        default=None,
        help="Also estimate with each card's luck taken out. It pays for slow players.",
    ),
    click.option(
        "--fair-shuffles",
        is_flag=True,
        default=None,
        help="For --adjust-luck: the deals from a file are unpicked, fair shuffles.",
    ),
)
against = once("--against", metavar="PLAYER", help="Set each player against this baseline alone.")
jobs = click.option("--jobs", metavar="N", help="Cores to use. [all]")
workers = _together(
    jobs,
    click.option("--scheduler", metavar="ADDRESS", help="Send the work to a Dask cluster."),
    click.option("--quiet", is_flag=True, callback=_hush, help="Show no progress."),
)
out = click.option("--out", metavar="DIR", help="Store the results there, and resume from them.")
plots = _together(
    once("--plot", metavar="FILE", help="Save the plot as PNG, SVG or PDF."),
    click.option("--no-plot", is_flag=True, help="Draw no figures into the --out folder."),
)
board = once("--board", metavar="FILE", help="A typed board; - is standard input.")
stored = once(
    "--from", "stored", metavar="DIR", help="Take the deal, seed and player from stored results."
)


def output_format(default: str | None = "table", *choices: str) -> Callable[[Command], Command]:
    kinds = click.Choice(choices or ("table", "csv", "json"), case_sensitive=False)
    return click.option("--format", "form", type=kinds, default=default, show_default=bool(default))


one_game_format = output_format("table", "table", "csv", "json", "html")
paper_format = output_format("table", "table", "csv", "json", "markdown", "latex")


def take_players_from(sources: tuple[str, ...], flags: Flags) -> list[str]:
    """Those that are no folders join the players in `flags`. Returns the folders."""
    folders = [source for source in sources if os.path.isdir(source)]  # noqa: PTH112
    flags["players"] = (*(source for source in sources if source not in folders), *flags["players"])
    return folders


def plan_from(flags: Flags, experiment: str | None = None) -> "Plan":
    """Flags override an experiment file."""
    from pauchok.engine.running.experiment_files import SETTINGS, read_plan
    from pauchok.engine.running.plans import Plan

    given = {name: flags[name] for name in SETTINGS if flags.get(name) not in (None, ())}
    return Plan.of(**given) if experiment is None else read_plan(experiment, given)


def typed_command(leaving_out: Container[str] = ()) -> str:
    """The running command, as a folder that is published may show it."""
    from pauchok.engine.storage.provenance import published_text

    context = click.get_current_context()
    words = context.command_path.split()
    for parameter in context.command.params:
        name = str(parameter.name)
        is_typed = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if not is_typed or name in leaving_out:
            continue
        flag = parameter.opts[:1] if isinstance(parameter, click.Option) else []
        given = context.params[name]
        for value in given if isinstance(given, tuple) else [given]:
            words += flag if isinstance(value, bool) else [*flag, published_text(name, str(value))]
    return shlex.join(words)


def runner_from(flags: Flags) -> "Runner":
    from pauchok.engine.running.runner import Runner

    work = flags["jobs"], flags["scheduler"], flags.get("out")
    return Runner(*work, progress=not flags["quiet"], command=typed_command())
