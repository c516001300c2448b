"""`pauchok players` and `pauchok variants`"""

from typing import TYPE_CHECKING, Any

import click

from pauchok.cli import options
from pauchok.cli.language import lang
from pauchok.engine.errors import InputError

if TYPE_CHECKING:
    from pauchok.engine.game.variants import Variant


def _show(rows: list[dict[str, Any]], form: str, footer: str) -> None:
    import pandas as pd

    from pauchok.cli import output
    from pauchok.reports.tables import cell_text, text_table

    cells = [[cell_text(value) for value in row.values()] for row in rows]
    heading = [name.replace("_", " ") for name in rows[0]]
    output.show(pd.DataFrame(rows), form, lambda: f"{text_table(heading, cells)}\n\n{footer}")


@click.command(short_help="List the players, their options and their features.")
@click.argument("files", nargs=-1, metavar="[IDEAS.py | PLAYER.toml]...")
@click.option("--player", "specs", multiple=True, metavar="SPEC", help="The same as an argument.")
@click.option("--features", is_flag=True, help="List the features that a TOML player can weigh.")
@options.output_format()
def players(files: tuple[str, ...], specs: tuple[str, ...], features: bool, form: str) -> None:
    """List the built-in and installed players with their default options.

    With --features, name a file of features or a TOML player to list your own as well.

    \b
    Example:
      pauchok players --features ideas.py
    """
    from pauchok.engine.players.registry import KINDS
    from pauchok.engine.plugins.specs import installed_players, own_features
    from pauchok.engine.search.features import FEATURES

    if features:
        meanings = FEATURES | {each.name: each.meaning for each in own_features([*files, *specs])}
        rows = [{"feature": name, "meaning": meaning} for name, meaning in meanings.items()]
        footer = (
            "Weigh them under [weights] in a TOML file, or as in planner:in_suit=0.\n"
            "With your own: pauchok players --features ideas.py"
        )
        _show(rows, form, footer)
        return
    if files or specs:
        raise InputError("a file is read for its features. Add --features, or leave it out.")
    listed: list[dict[str, Any]] = [
        {
            "name": name,
            "description": kind.summary,
            "options": [f"{k}={v}" for k, v in kind.defaults.items()],
        }
        for name, kind in KINDS.items()
    ]
    listed += [
        {"name": name, "description": f"installed: {code}", "options": []}
        for name, code in installed_players().items()
    ]
    _show(
        listed,
        form,
        "All are honest unless given undos. Your own: --player my.toml, or my.py:Mine.",
    )


def _face_up(variant: "Variant") -> str:
    if not variant.face_down:
        return "all"
    return "the top card" if variant.keys["face_down"] == "all-but-top" else "some"


def _deal(variant: "Variant") -> str:
    from pauchok.engine.game.rules import UNLIMITED

    if not variant.has_waste:
        return "to the columns" if variant.stock else ""
    passes = {UNLIMITED: "", 1: ", 1 pass"}.get(variant.passes, f", {variant.passes} passes")
    return f"{variant.draw} to the waste{passes}"


def _variant_row(variant: "Variant") -> dict[str, Any]:
    return {
        "name": variant.name,
        "decks": variant.decks,
        "columns": variant.columns,
        "stock": variant.stock,
        "deal": _deal(variant),
        "face_up": _face_up(variant),
        "cards_leave": "one by one" if variant.one_by_one else "as a whole run",
        "house_rules": list(variant.house_rules),
        "aliases": list(variant.aliases),
    }


def _show_variant(name: str, form: str) -> None:
    """As text, the sentences are comments, so that the output is itself a game's file."""
    import pandas as pd

    from pauchok.cli import output
    from pauchok.engine.game.catalogue import find_variant, text_of
    from pauchok.reports.language import ENGLISH, speaking
    from pauchok.reports.rules_text import variant_sentences

    variant = find_variant(name)
    file = text_of(variant)
    comments = "\n".join(f"# {sentence}" for sentence in variant_sentences(variant))
    with speaking(ENGLISH):
        details = {"rules": " ".join(variant_sentences(variant)), "file": file}
    row = _variant_row(variant) | {"build": variant.build, "groups": variant.groups} | details
    output.show(pd.DataFrame([row]), form, lambda: f"{file.rstrip()}\n\n{comments}")


@click.command(short_help="List the games, or show one game's file and rules.")
@click.argument("name", required=False, metavar="[NAME | FILE.toml]")
@options.output_format()
@lang
def variants(name: str | None, form: str) -> None:
    """List the games, or print one game's file and its rules in plain sentences.

    \b
    Example:
      pauchok variants --format json
      pauchok variants scorpion > my.toml
    """
    from pauchok.engine.game.variants import HOUSE_RULES, VARIANTS

    if name is not None:
        _show_variant(name, form)
        return
    rules = "".join(f"\n  {rule:<14} {meaning}" for rule, meaning in HOUSE_RULES.items())
    footer = (
        f"House rules, for --rule NAME and --rule no-NAME:{rules}\n\n"
        "One game in full: pauchok variants NAME. Your own: --variant my.toml."
    )
    _show(list(map(_variant_row, VARIANTS.values())), form, footer)
