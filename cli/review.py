"""`pauchok review`"""

import logging
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang
from pauchok.engine.errors import InputError

if TYPE_CHECKING:
    from pauchok.engine.running.plans import Plan
    from pauchok.engine.studies.review.study import Reviews


def _check_page(games: int, flags: options.Flags) -> None:
    if flags["form"] == "html" and games > 1:
        raise InputError(
            "a page shows one game. Name its deal, as in `review 7`, and one --player."
        )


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
        return review_board(start.position, played.moves, NAMELESS, mode, flags["budget"])
    board, (player, *others) = find_start(number, flags).position, plan.load_players()
    if others:
        raise InputError("a board is reviewed for one player. Give one --player.")
    moves = play_position(player, board, plan.seed).moves
    return review_board(board, moves, player.name, player.mode, flags["budget"])


def _reviews(number: str | None, flags: options.Flags) -> "Reviews":
    from pauchok.cli.positions import moves_from
    from pauchok.engine.studies.review import study, subjects

    plan, runner, budget = options.plan_from(flags), options.runner_from(flags), flags["budget"]
    given = bool(number or flags["board"]), bool(flags["moves"]), bool(flags["games"])
    subjects.check_choice(plan, *given, flags["skip_bad"])
    if flags["board"]:
        return _review_board(number, plan, flags)
    if flags["moves"]:
        game = subjects.as_logged(*moves_from(number, flags))
        return study.review_log(runner, [game], [], plan.seed, budget)
    if flags["games"]:
        games, bots = subjects.read_games(flags["games"], plan, number, flags["skip_bad"])
        _check_page(len(games), flags)
        with_bots = flags["out"] or (flags["form"] == "table" and not (number and len(games) == 1))
        return study.review_log(runner, games, bots if with_bots else [], plan.seed, budget)
    plays = subjects.watched(plan, number)
    _check_page(sum(len(deals) for _, deals in plays), flags)
    return study.review_plays(runner, plays, budget)


def _present(reviews: "Reviews", one_game: bool, flags: options.Flags) -> None:
    from pauchok.cli import output
    from pauchok.reports.language import gettext
    from pauchok.reports.review.page import review_page
    from pauchok.reports.review.sentences import ROUGH
    from pauchok.reports.review.text import game_review_text, players_text
    from pauchok.reports.tables import csv_text

    form, games = flags["form"], reviews.frame().drop(columns="steps")
    if form in ("json", "csv") and reviews.rough_games:
        logging.getLogger("pauchok").warning(gettext(ROUGH))
    if form == "json":
        output.show_json(reviews.records())
    elif form == "csv":
        click.echo(csv_text(games), nl=False)
    elif form == "html":
        click.echo(review_page(reviews.only_game()))
    else:
        click.echo(game_review_text(reviews.only_game()) if one_game else players_text(reviews))
    output.save_table(flags, "reviews", games)
    output.save_summary(flags)


@click.command(short_help="Judge games move by move: bad luck or bad play?")
@click.argument("number", required=False, metavar="[N]")
@click.option("--moves", metavar="FILE", help="One game's moves; - is standard input.")
@click.option("--games", metavar="FILE", help="A log of games: JSON Lines or a table.")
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
@options.workers
@options.out
@options.one_game_format
@lang
def review(number: str | None, **flags: Any) -> None:
    """Judge one game, a log of games or a player: each move's chance of a win, cost and luck.

    These use only what the player could see. With hindsight, the solver then finds the move after
    which the deal could no longer be won.

    With --games, N picks a deal, and --player picks people from the log or names the players to
    set beside them: greedy, planner and expert unless told otherwise.

    \b
    Examples:
      pauchok review 7 --moves mine.txt
      pauchok review 7 --player greedy --format html > game.html
      pauchok review --games site.jsonl --out results
      pauchok review --player greedy,planner --deals 50
    """
    reviews = _reviews(number, flags)
    _present(reviews, len(reviews.rows) == 1 and bool(number or flags["board"]), flags)
