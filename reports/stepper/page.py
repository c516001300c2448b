"""`--format html`: one page that needs nothing else."""

from collections.abc import Sequence
from pathlib import Path

from pauchok.engine.game.notation import Move
from pauchok.engine.game.position import Position
from pauchok.reports.stepper.frames import frames
from pauchok.reports.templating import environment

TEMPLATES = Path(__file__).parent / "templates"


def game_page(start: Position, moves: Sequence[Move], title: str, sentences: Sequence[str]) -> str:
    template = environment(TEMPLATES).get_template("game.html")
    return template.render(title=title, sentences=sentences, frames=frames(start, moves))
