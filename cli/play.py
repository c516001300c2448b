"""`pauchok play`"""

import json
from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang
from pauchok.engine.errors import InputError

if TYPE_CHECKING:
    from pauchok.engine.formats.starts import Start
    from pauchok.engine.plugins.specs import AnyPlayer


def _fresh(number: str | None, flags: options.Flags) -> tuple["Start", "AnyPlayer", int]:
    from pauchok.cli.positions import find_start

    plan = options.plan_from(flags)
    start, (player, *others) = find_start(number, flags), plan.load_players()
    if others:
        raise InputError("play shows one player's game. Give one --player.")
    return start, player, plan.seed


def _stored(number: str | None, flags: options.Flags) -> tuple["Start", "AnyPlayer", int]:
    from pauchok.cli.positions import game_choice
    from pauchok.engine.formats.starts import Start
    from pauchok.engine.running.stored_games import find_game

    if number is None or any(flags[name] for name in ("board", "deals_from", "seed", "undos")):
        raise InputError("--from needs a deal's number or id, and brings its own seed and deals.")
    row = find_game(flags["stored"], number, game_choice(flags), flags["players"])
    return Start(row.position, label=row.key), row.player, row.seed


@click.command(short_help="Show one player's game, step by step.")
@click.argument("number", required=False, metavar="[N]")
@options.one_game
@options.players
@options.board
@options.deals_from
@options.stored
@click.option("--boards", is_flag=True, help="Show the table after every move.")
@options.one_game_format
@lang
def play(number: str | None, boards: bool, form: str, **flags: Any) -> None:
    """Show one game in numbered steps, with the table at each deal and at the end.

    \b
    Examples:
      pauchok play 7 --player greedy
      pauchok play 7 --variant spidike --format json
      pauchok play 7 --format html > game.html
    """
    from pauchok.engine.game.deals import identity_of
    from pauchok.engine.game.position import game_of
    from pauchok.engine.running.single_games import BOARD_IDENTITY, play_position
    from pauchok.engine.studies.tips.measuring import deciding_tips, tips_of
    from pauchok.reports.steps import ShownGame, game_html, game_text, steps_csv
    from pauchok.reports.tips.sentences import numbered_tips, reason_for

    start, player, seed = _stored(number, flags) if flags["stored"] else _fresh(number, flags)
    identity = BOARD_IDENTITY if start.key is None else identity_of(str(start.key))
    record = play_position(player, start.position, seed, identity, start.name)
    tips = deciding_tips(player, start.position)
    if form == "json":
        game: dict[str, object] = {"won": record.ending == "won"}
        game["moves"] = list(map(str, record.moves))
        game |= {} if player.mode == "honest" else {"mode": player.mode}
        click.echo(json.dumps(game | ({"tips": tips} if tips else {})))
    elif form == "csv":
        click.echo(steps_csv(start.position, record.moves, tips), nl=False)
    else:
        reasons = list(map(reason_for, tips))
        shown = ShownGame(
            start.position,
            record.moves,
            start.key,
            record.ending,
            player.name,
            player.mode,
            reasons,
        )
        preface = numbered_tips(tips_of(player, game_of(start.position)))
        click.echo(
            game_html(shown, preface) if form == "html" else game_text(shown, boards, preface)
        )
