"""Changes to a variant's keys, and their labels, such as `kings-only` or `columns=3/3/4`."""

import dataclasses
from collections.abc import Iterable
from typing import Any

from pauchok.engine.errors import InputError, unknown_name
from pauchok.engine.game.definitions import (
    SWITCHES,
    Keys,
    Variant,
    checked_keys,
    define,
    plain_name,
)

STANDARD = "standard"
HOUSE_RULES = {
    "deal-on-empty": "a deal is allowed while a column is empty",
    "kings-only": "an empty column takes only a king, or a run led by one",
    "mixed-runs": "a descending sequence moves together whatever its suits",
}
_BETWEEN_NUMBERS, _BETWEEN_ROUNDS = "/", "+"  # a comma parts two labels


def changed(standard: Variant, changes: Keys) -> Variant:
    if not changes:
        return standard
    variant = define({"name": standard.name, "title": standard.title, **changes}, standard)
    return dataclasses.replace(variant, aliases=standard.aliases, file=standard.file)


def real_changes(standard: Variant, changes: Keys) -> dict[str, Any]:
    """The changes without those that make no difference, so that a game has one label."""
    kept = checked_keys(changes)
    variant = changed(standard, kept)
    for key in list(kept):
        others = {other: value for other, value in kept.items() if other != key}
        try:
            if changed(standard, others) == variant:
                kept = others
        except InputError:
            continue  # the others make no sense without this one
    return kept


def _value_text(value: object) -> str:
    if not isinstance(value, list):
        return str(value).lower()
    between = _BETWEEN_ROUNDS if isinstance(value[0], list) else _BETWEEN_NUMBERS
    return between.join(map(_value_text, value))


def _read_value(key: str, text: str) -> object:
    if key == "rounds":
        return [each.split(_BETWEEN_NUMBERS) for each in text.split(_BETWEEN_ROUNDS)]
    return text.split(_BETWEEN_NUMBERS) if _BETWEEN_NUMBERS in text else text


def key_label(key: str, value: object) -> str:
    return f"{plain_name(key)}={_value_text(checked_keys({key: value})[key])}"


def _label(standard: Variant, key: str, value: object) -> str:
    for name, switch in SWITCHES.items():
        if (key, value) == (switch.key, switch.on):
            return name
        if (key, value, standard.keys.get(key)) == (switch.key, switch.off, switch.on):
            return f"no-{name}"
    return key_label(key, value)


def labels_of(standard: Variant, changes: Keys) -> tuple[str, ...]:
    labels = [_label(standard, key, value) for key, value in changes.items()]
    return tuple(sorted(labels, key=lambda label: label.removeprefix("no-")))


def _read_label(standard: Variant, label: str) -> dict[str, Any]:
    written_key, equals, text = label.partition("=")
    if equals:
        key = plain_name(written_key).replace("-", "_")
        return checked_keys({key: _read_value(key, text.strip())})
    name = plain_name(label)
    if name == STANDARD:
        return {}
    if name.removeprefix("no-") not in SWITCHES:
        raise unknown_name("rule", name, [*SWITCHES, *(f"no-{each}" for each in SWITCHES)])
    key, on, off = SWITCHES[name.removeprefix("no-")]
    if name in SWITCHES:
        return {key: on}
    return {key: off if standard.keys[key] == on else standard.keys[key]}


def read_labels(standard: Variant, labels: Iterable[str]) -> dict[str, Any]:
    """The changes that `--rule` names."""
    changes: dict[str, Any] = {}
    set_by: dict[str, str] = {}
    for label in labels:
        for key, value in _read_label(standard, label).items():
            earlier = set_by.setdefault(key, label)
            if changes.setdefault(key, value) != value:
                raise InputError(f"{earlier} and {label} set {key} in two ways. Keep one of them.")
    return changes
