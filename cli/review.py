"""`pauchok review`"""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang
from pauchok.engine.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from pauchok.engine.running.plans import Plan
    from pauchok.engine.studies.review.study import Judging, Reviews

_ROWS_AT_A_TIME = 20_000


def _check_page(games: int, flags: options.Flags) -> None:
    if flags["form"] == "html" and games > 1:
        raise InputError(
            "a page shows one game. Name its deal, as in `review 7`, and one --player."
        )


def _judging(flags: options.Flags) -> "Judging":
    from pauchok.engine.studies.review.study import Judging

    return Judging.of(flags["budget"], flags["network"], stores=bool(flags["out"]))


def _review_board(number: str | None, plan: "Plan", flags: options.Flags) -> "Reviews":
    from pauchok.cli.positions import find_start, moves_from
    from pauchok.engine.game.terms import HONEST, UNDO
    from pauchok.engine.running.single_games import play_position
    from pauchok.engine.studies.review.people import NAMELESS
    from pauchok.engine.studies.review.study import review_board

    if flags["games"] or flags["out"] or flags["scheduler"]:
        raise InputError("a board is reviewed alone. Leave out --games, --out and --scheduler.")
    if flags["moves"]:
        start, played = moves_from(number, flags)
        mode = UNDO if played.undos else HONEST
        return review_board(start.position, played.moves, NAMELESS, mode, _judging(flags))
    board, (player, *others) = find_start(number, flags).position, plan.load_players()
    if others:
        raise InputError("a board is reviewed for one player. Give one --player.")
    moves = play_position(player, board, plan.seed).moves
    return review_board(board, moves, player.name, player.mode, _judging(flags))


def _review_log(number: str | None, plan: "Plan", flags: options.Flags) -> "Reviews":
    from pauchok.engine.studies.review import study, subjects
    from pauchok.reports.review.logs import is_a_crowd

    subject = subjects.logged_subject(flags["games"], plan, number, flags["skip_bad"])
    assert subject.log is not None
    _check_page(len(subject.log), flags)
    if flags["form"] == "html" and not subject.games:
        raise InputError("a page shows a game's moves, and the log has only its result.")
    one_game = number and len(subject.log) == 1
    in_tables = flags["form"] == "table" and (plan.players or not is_a_crowd(subject.log))
    bots = subject.bots if flags["out"] or (in_tables and not one_game) else ()
    subject = subject._replace(bots=bots, fair=flags["unpicked"])
    return study.review_people(options.runner_from(flags), subject, _judging(flags))


def _reviews(number: str | None, plan: "Plan", flags: options.Flags) -> "Reviews":
    from pauchok.cli.positions import moves_from
    from pauchok.engine.studies.review import study, subjects

    if flags["board"]:
        return _review_board(number, plan, flags)
    if flags["games"]:
        return _review_log(number, plan, flags)
    judging, runner = _judging(flags), options.runner_from(flags)
    if flags["moves"]:
        return study.review_people(runner, subjects.as_logged(*moves_from(number, flags)), judging)
    plays = subjects.watched(plan, number)
    _check_page(sum(len(deals) for _, deals in plays), flags)
    return study.review_plays(runner, plays, judging, flags["unpicked"])


def _show_rows(rows: "pd.DataFrame", form: str) -> None:
    """A piece at a time, since a log may have a million."""
    from pauchok.engine.running.frames import records
    from pauchok.reports.tables import csv_lines

    click.echo("[" if form == "json" else csv_lines([rows.columns]), nl=False)
    for start in range(0, len(rows), _ROWS_AT_A_TIME):
        piece = records(rows.iloc[start : start + _ROWS_AT_A_TIME])
        if form == "json":
            click.echo(", " * bool(start) + json.dumps(piece)[1:-1], nl=False)
        else:
            click.echo(csv_lines(row.values() for row in piece), nl=False)
    click.echo("]\n" if form == "json" else "", nl=False)


def _show_totals(number: str | None, plan: "Plan", flags: options.Flags) -> None:
    from pauchok.engine.studies.review import subjects
    from pauchok.engine.studies.review.totals import published
    from pauchok.reports.review.logs import totals_text

    subjects.check_totals(
        bool(flags["games"]), any(flags[name] for name in ("out", "budget", "network"))
    )
    if flags["form"] == "html" or flags["board"]:
        raise InputError("--by gives a table of a log. Leave out --board and --format html.")
    runner = options.runner_from(flags)
    rows = subjects.log_totals(runner, flags["games"], plan, number, flags["skip_bad"], flags["by"])
    if flags["form"] == "table":
        click.echo(totals_text(rows))
    else:
        _show_rows(published(rows), flags["form"])


def _text(reviews: "Reviews", named_one: bool, plan: "Plan") -> str:
    from pauchok.reports.review.logs import is_a_crowd, log_text
    from pauchok.reports.review.text import game_review_text, players_text

    if named_one and reviews.is_one_game:
        return game_review_text(reviews.only_game())
    if reviews.log is None:
        return players_text(reviews)
    return log_text(reviews, in_full=bool(plan.players) or not is_a_crowd(reviews.log))


def _present(reviews: "Reviews", number: str | None, plan: "Plan", flags: options.Flags) -> None:
    from pauchok.cli import output
    from pauchok.engine.writing import write_text
    from pauchok.reports.language import gettext
    from pauchok.reports.review.page import review_page
    from pauchok.reports.review.sentences import ROUGH
    from pauchok.reports.tables import csv_text

    form = flags["form"]
    if form == "table":
        click.echo(_text(reviews, bool(number or flags["board"]), plan))
    elif form == "html":
        game = reviews.only_game()
        unasked = reviews.log is not None and game.player not in plan.players
        click.echo(review_page(replace(game, player=None) if unasked else game))
    else:
        if reviews.rough_games:
            logging.getLogger("pauchok").warning(gettext(ROUGH))
        _show_rows(reviews.frame().drop(columns=["steps"] * (form == "csv")), form)
    if flags["out"]:
        # It names people, so it stays out of `tables/`, which is published with the report.
        games = reviews.frame().drop(columns="steps")
        write_text(Path(flags["out"], "reviews.csv"), csv_text(games))
        output.save_summary(flags)


@click.command(short_help="Judge games move by move: bad luck or bad play?")
@click.argument("number", required=False, metavar="[N]")
@options.once("--moves", metavar="FILE", help="One game's moves; - is standard input.")
@click.option(
    "--games", multiple=True, metavar="FILE", help="A log: JSON Lines or a table. Repeat for more."
)
@click.option("--by", metavar="all|player|deal", help="Only the log's win rates; judge no move.")
@click.option(
    "--fair-shuffles",
    "unpicked",
    is_flag=True,
    help="The log's or the file's deals were not picked, so luck can be taken out.",
)
@click.option("--skip-bad", is_flag=True, help="Go on without the log's illegal games.")
@options.one_game
@options.players
@options.board
@click.option("--deals", metavar="N", help="How many deals to watch a --player on. [100]")
@click.option("--first-deal", metavar="K", help="Where the range of deals starts. [1]")
@options.deals_from
@click.option(
    "--budget",
    metavar="N",
    help="The solver's positions for each question of hindsight. [1,000,000; more for one game]",
)
@options.once("--network", metavar="FILE", help="Judge with a network that `tune expert` trained.")
@options.workers
@options.out
@options.one_game_format
@lang
def review(number: str | None, **flags: Any) -> None:
    """Judge one game, a log of games or a player: each move's chance of a win, cost and luck.

    These use only what the player could see. With hindsight, the solver then finds the move after
    which the deal could no longer be won.

    With --games, N picks a deal, and --player picks people from the log or names the players to
    set beside them: greedy, planner and expert unless told otherwise. With --by, it may name a
    file that `imitate` wrote, to show what that model expects.

    \b
    Examples:
      pauchok review 7 --moves mine.txt
      pauchok review 7 --player greedy --format html > game.html
      pauchok review --games site.jsonl --out results
      pauchok review --games site.csv --by player
      pauchok review --player greedy,planner --deals 50
    """
    from pauchok.engine.studies.review.subjects import check_choice

    plan = options.plan_from(flags)
    given = bool(number or flags["board"]), bool(flags["moves"]), bool(flags["games"])
    check_choice(plan, *given, flags["skip_bad"])
    if flags["by"]:
        _show_totals(number, plan, flags)
    else:
        _present(_reviews(number, plan, flags), number, plan, flags)
