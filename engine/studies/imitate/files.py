"""The file of an imitation. Its first line shows whether it is still as it was written."""

import hashlib
from pathlib import Path

import tomli_w

from pauchok.engine.errors import InputError
from pauchok.engine.game.variants import Game
from pauchok.engine.players.compiled import CompiledPlayer
from pauchok.engine.search.weights import FORMAT_VERSION
from pauchok.engine.writing import check_output_file, write_text


def _signed(text: str) -> str:
    return f"# Written by pauchok imitate, {hashlib.sha256(text.encode()).hexdigest()[:12]}\n{text}"


def check_target(path: Path) -> None:
    check_output_file(path, (".toml",))
    try:
        text = path.read_text("utf-8-sig", "replace")
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Use another --out.") from None
    if text != _signed(text.partition("\n")[2]):
        raise InputError(
            f"{path} is already there, and imitate did not write it or it has been edited. Move "
            "it away, or use another --out."
        )


def write_player(path: Path, player: CompiledPlayer, game: Game) -> None:
    check_target(path)
    options = player.settings["options"]
    keys = {"format_version": FORMAT_VERSION, "base": player.kind, "skill": player.option("skill")}
    note = f"# A model of people, for {' '.join(game.title.split())}.\n"
    write_text(path, _signed(note + tomli_w.dumps(keys | options)))
