"""Saying what differs between a stored definition and today's."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pauchok.engine.errors import InputError, quote
from pauchok.engine.players.records import PlayerRecord
from pauchok.engine.plugins.digests import completed_settings
from pauchok.engine.storage.tables import Series

_MOST_NAMED = 2
# Under these keys stand a user's code or its digests, which would mean nothing in a message.
_CODE_EDITS = {
    "source": "source {} was edited",
    "uses": "{}, or something that it uses, was edited",
    "features": "the feature {} was edited",
    "network file": "its network file has other contents",
}


def _shown(value: Any) -> str:
    return "unset" if value is None else quote(value).strip("'")


def _changes(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[str]:
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            missing: Any = {} if not path and key in _CODE_EDITS else None
            yield from _changes(old.get(key, missing), new.get(key, missing), (*path, key))
    elif old != new and path and path[0] in _CODE_EDITS:
        yield _CODE_EDITS[path[0]].format(" ".join(path[1:]))
    elif old != new:
        yield f"{' '.join(path)} was {_shown(old)} and is now {_shown(new)}"


def changes(old: Any, new: Any) -> list[str]:
    """Both are compared as JSON would hold them."""
    return list(_changes(json.loads(json.dumps(old)), json.loads(json.dumps(new)), ()))


def check_same(what: str, old: Any, new: Any, advice: str) -> None:
    if found := changes(old, new):
        more = f", and {len(found) - _MOST_NAMED} more" if len(found) > _MOST_NAMED else ""
        raise InputError(f"{what} changed: {'; '.join(found[:_MOST_NAMED])}{more}. {advice}")


def check_same_game(where: str, old: Series, new: Series, advice: str) -> None:
    """A game's name stands for one definition, whatever its suits and house rules."""
    before, after = old.game.unchanged, new.game.unchanged
    if before.name == after.name and before != after:
        check_same(f"{where}, the game {after.name}", before.keys, after.keys, advice)


def completed(player: PlayerRecord, other: PlayerRecord) -> PlayerRecord:
    """Digests that an earlier format lacks are taken to be unchanged. A replay checks that."""
    return replace(player, settings=completed_settings(player.settings, other.settings))


def check_same_player(
    where: str, old: PlayerRecord | None, new: PlayerRecord | None, advice: str
) -> None:
    """A player's name stands for one set of choices, in every game."""
    if old and new and old.name == new.name:
        before, after = completed(old, new).choices, completed(new, old).choices
        check_same(f"{where}, player {new.name}", before, after, advice)
