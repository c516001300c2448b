"""What `record` wrote."""

from pauchok.engine.studies.recording import Recording
from pauchok.reports.language import gettext, number


def recording_text(written: Recording) -> str:
    return gettext(
        "Saved {path}. Games: {games}; won: {wins}; moves: {moves}.",
        path=written.path,
        games=number(written.games),
        wins=number(written.wins),
        moves=number(written.moves),
    )
