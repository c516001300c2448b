"""Finding a variant: one of the shipped files by its name, or a user's file by its path."""

import dataclasses
import functools
import tomllib
from collections.abc import Iterable
from pathlib import Path

from pauchok.engine.errors import InputError, in_source, unknown_name
from pauchok.engine.game.definitions import Variant, define, plain_name
from pauchok.engine.textfiles import check_format_version, read_text, read_toml

FORMAT_VERSION = 1
SHIPPED = Path(__file__).parent.parent / "data" / "games"
MAIN_VARIANTS = ("spiderette", "spidike")
# Where a layout fits several games, the first in the list is taken to be meant.
_LISTED_FIRST = (*MAIN_VARIANTS, "will-o-the-wisp", "simple-simon", "spider", "klondike")

VariantName = str | Path | Variant


def _shipped_text(name: str) -> str:
    return (SHIPPED / f"{name}.toml").read_text("utf-8")


@functools.cache
def _shipped(name: str) -> Variant:
    written = {"name": name} | tomllib.loads(_shipped_text(name))
    base = _shipped(written.pop("base")) if "base" in written else None
    return define(written, base)


VARIANTS = {
    name: _shipped(name)
    for name in (*_LISTED_FIRST, *sorted(path.stem for path in SHIPPED.glob("*.toml")))
}


def is_called(variant: Variant, name: object) -> bool:
    return plain_name(name) in map(plain_name, (variant.name, *variant.aliases))


def built_in(name: object) -> Variant | None:
    return next((variant for variant in VARIANTS.values() if is_called(variant, name)), None)


def _named(kind: str, name: object) -> Variant:
    if variant := built_in(name):
        return variant
    aliases = [alias for variant in VARIANTS.values() for alias in variant.aliases]
    raise unknown_name(kind, name, [*VARIANTS, *aliases])


def _check_name_is_free(variant: Variant) -> None:
    """Results go by name, so a built-in game's name must always mean that game."""
    namesake = built_in(variant.name)
    if namesake and namesake != dataclasses.replace(variant, name=namesake.name):
        raise InputError(
            f"its name, {variant.name}, is that of a built-in game with other rules. "
            f'Set another, as in name = "my-{namesake.name}".'
        )


def read_variant(path: str | Path) -> Variant:
    written = {"name": Path(path).stem} | read_toml(Path(path).expanduser())
    check_format_version(written.pop("format_version", FORMAT_VERSION), FORMAT_VERSION, path)
    try:
        base = _named("base", written.pop("base")) if "base" in written else None
        variant = define(written, base, str(path))
        _check_name_is_free(variant)
    except InputError as error:
        raise in_source(str(path), error) from None
    return variant


def text_of(variant: Variant) -> str:
    """The file that defines a variant."""
    if variant.file:
        return read_text(Path(variant.file).expanduser())
    return _shipped_text(variant.name)


def is_game_file(name: object) -> bool:
    return isinstance(name, Path) or str(name).lower().endswith(".toml")


def find_variant(name: VariantName, own: Iterable[Variant] = ()) -> Variant:
    """A built-in game, a TOML file, or one of the user's `own` games by its name."""
    if isinstance(name, Variant):
        return name
    if is_game_file(name):
        return read_variant(name)
    return next((each for each in own if is_called(each, name)), None) or _named("variant", name)
