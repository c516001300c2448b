"""`pauchok replay`"""

import json
from typing import Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang


@click.command(short_help="Check a list of moves against the rules.")
@click.argument("number", required=False, metavar="[N]")
@options.once("--moves", required=True, metavar="FILE", help="The moves; - is standard input.")
@options.one_game
@options.board
@options.deals_from
@click.option("--boards", is_flag=True, help="Show the table after every move.")
@options.one_game_format
@lang
def replay(number: str | None, boards: bool, form: str, **flags: Any) -> None:
    """Play moves such as 3>5, 3>5x2, 3>f and deal, and say whether they win.

    The file may also hold moves in words, Freecell Solver's solution, or the JSON or CSV that
    `play` or `solve` prints for one game.

    \b
    Example:
      pauchok solve 1 --format json | pauchok replay 1 --moves -
    """
    from pauchok.cli.positions import moves_from
    from pauchok.reports.steps import ShownGame, game_html, game_text, steps_csv

    start, played = moves_from(number, flags)
    line = played.moves
    position = start.position.copy()
    steps = []
    for move in line:
        steps.append({"legal": sorted(map(str, position.legal_moves())), "move": str(move)})
        position.push(move)
    legal = sorted(map(str, position.legal_moves()))
    if form == "json":
        click.echo(json.dumps({"won": position.won, "steps": steps, "final_legal": legal}))
    elif form == "csv":
        click.echo(steps_csv(start.position, line), nl=False)
    else:
        ending = "won" if position.won else "unfinished" if legal else "no moves"
        shown = ShownGame(start.position, line, start.key, ending)
        click.echo(game_html(shown) if form == "html" else game_text(shown, boards))
