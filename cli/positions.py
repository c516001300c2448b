"""Finding the one position that `deal`, `play`, `replay` or `solve` is about."""

from pauchok.cli.options import Flags
from pauchok.engine.errors import InputError
from pauchok.engine.formats.boards import read_board
from pauchok.engine.formats.moves import Played, read_moves
from pauchok.engine.formats.starts import Start, find_deal
from pauchok.engine.game.variants import GameChoice
from pauchok.engine.textfiles import STANDARD_INPUT


def game_choice(flags: Flags) -> GameChoice:
    return GameChoice(flags["variants"], flags["suits"], flags["rules"])


def find_start(deal: str | None, flags: Flags, unseen: bool = False) -> Start:
    if (deal is None) == (flags["board"] is None) or (flags["board"] and flags.get("deals_from")):
        raise InputError("give either a deal number or --board FILE.")
    if deal is None:
        return Start(read_board(flags["board"], game_choice(flags), unseen, flags.get("encoding")))
    return find_deal(deal, game_choice(flags), flags.get("deals_from"), flags.get("encoding"))


def moves_from(deal: str | None, flags: Flags) -> tuple[Start, Played]:
    """The start, and the legal moves that `--moves` names."""
    others = (flags["board"], *(flags["deals_from"] or ()))
    if flags["moves"] == STANDARD_INPUT and STANDARD_INPUT in others:
        raise InputError("only one file can come from standard input. Save the other.")
    start = find_start(deal, flags)
    return start, read_moves(flags["moves"], start.position, flags["encoding"])
