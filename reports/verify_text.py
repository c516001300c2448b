"""What `verify` found, and what a folder records of how it was made."""

import collections
from collections.abc import Iterator
from typing import Any

import pandas as pd

from pauchok.engine.storage.manifest import Manifest
from pauchok.engine.storage.provenance import RecordedCommand
from pauchok.engine.studies.verify.checks import Outcome, SeriesCheck, Verification
from pauchok.engine.studies.verify.tasks import Obstacle
from pauchok.reports.language import deferred, gettext, ngettext, number
from pauchok.reports.tables import text_table
from pauchok.reports.wording import game_title, listed

_OUTCOMES = {
    Outcome.MATCHES: deferred("matches"),
    Outcome.DIFFERS: deferred("differs"),
    Outcome.INCOMPLETE: deferred("incomplete"),
    Outcome.NOT_CHECKED: deferred("not checked"),
}
_OBSTACLES = {
    Obstacle.PERSON: deferred("A person's games cannot be played again."),
    Obstacle.NEEDS_FILE: deferred(
        "It needs code or a network that the folder does not hold. If you trust its file, give "
        "that to --player."
    ),
    Obstacle.OTHER_FILE: deferred("The player given to --player is not the one that played."),
    Obstacle.OTHER_BUILD: deferred(
        "Another revision made it, or other built-in weights. Verify it with that pauchok."
    ),
    Obstacle.OTHER_LUCK: deferred("The games match, but another release measured their luck."),
    Obstacle.UNKNOWN: deferred("This pauchok does not know its table, its player or a setting."),
    Obstacle.NO_ROWS: deferred("It has no rows."),
}


def _reason(check: SeriesCheck) -> str | None:
    if check.outcome is Outcome.DIFFERS:
        deal, columns = check.mismatches[0]
        return gettext("Deal {deal} differs in {columns}.", deal=deal, columns=listed(columns))
    if check.outcome is Outcome.INCOMPLETE:
        return ngettext(
            "{count} row is missing or damaged. Run the same command again.",
            "{count} rows are missing or damaged. Run the same command again.",
            check.asked - check.stored,
        )
    return check.obstacle and gettext(_OBSTACLES[check.obstacle])


def _record(check: SeriesCheck) -> dict[str, Any]:
    series = check.series
    return {
        "table": series.table,
        **series.game.identity,
        "player": series.key.player,
        "stored": check.stored,
        "checked": check.checked,
        "differing": len(check.mismatches),
        "result": check.outcome.value,
        "reason": _reason(check),
    }


def checks_frame(verification: Verification) -> pd.DataFrame:
    return pd.DataFrame(list(map(_record, verification.checks)))


def _software(command: RecordedCommand) -> str:
    versions = (f"{name} {version}" for name, version in command.versions.items())
    return ", ".join([*versions, command.platform])


def _provenance(manifest: Manifest) -> Iterator[str]:
    if not manifest.has_every_command:
        yield gettext(
            "The folder was begun in format {format}, which recorded no commands and no versions "
            "of Python or its libraries.",
            format=manifest.first_format_version,
        )
    software = ""
    for command in manifest.commands:
        if _software(command) != software:
            software = _software(command)
            yield gettext("Made with {software}:", software=software)
        yield f"  {command.command}"
    if (here := _software(RecordedCommand.here(""))) != software:
        yield gettext("Checked with {software}.", software=here)


def _table(checks: list[SeriesCheck]) -> str:
    heading = [gettext("table"), gettext("game"), gettext("player"), gettext("stored")]
    heading += [gettext("checked"), gettext("differing"), gettext("finding")]
    rows = [
        [
            *(check.series.table, game_title(check.series.game), check.series.key.player or ""),
            *map(number, (check.stored, check.checked, len(check.mismatches))),
            gettext(_OUTCOMES[check.outcome]),
        ]
        for check in checks
    ]
    return text_table(heading, rows)


def _reasons(checks: list[SeriesCheck]) -> Iterator[str]:
    """Each once, with the players that it is about."""
    names = collections.defaultdict[str, dict[str, None]](dict)
    for check in checks:
        if reason := _reason(check):
            names[reason][check.series.key.player or check.series.table] = None
    for reason, players in names.items():
        yield f"{', '.join(players)}: {reason}"


def _conclusion(checks: list[SeriesCheck]) -> str:
    counts = collections.Counter(check.outcome for check in checks)
    if counts[Outcome.MATCHES] == len(checks):
        return gettext("The sample of every series matches.")
    return gettext(
        "Not verified. Series that match: {matching} of {all}.",
        matching=number(counts[Outcome.MATCHES]),
        all=number(len(checks)),
    )


def verification_text(verification: Verification) -> str:
    manifest, checks = verification
    lines = [*_provenance(manifest), "", _table(checks), "", *_reasons(checks)]
    return "\n".join([*lines, _conclusion(checks)])
