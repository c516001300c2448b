"""`pauchok players` and `pauchok variants`"""

from typing import Any

import click

from pauchok.cli import options


def _show(rows: list[dict[str, Any]], form: str, footer: str) -> None:
    import pandas as pd

    from pauchok.cli import output
    from pauchok.reports.tables import cell_text, text_table

    cells = [[cell_text(value) for value in row.values()] for row in rows]
    heading = [name.replace("_", " ") for name in rows[0]]
    output.show(pd.DataFrame(rows), form, lambda: f"{text_table(heading, cells)}\n\n{footer}")


@click.command(short_help="List the players, their options and their features.")
@click.option("--features", is_flag=True, help="List the features that a TOML player can weigh.")
@options.output_format()
def players(features: bool, form: str) -> None:
    """List the built-in and installed players with their default options.

    \b
    Example:
      pauchok players --features
    """
    from pauchok.engine.players.registry import KINDS
    from pauchok.engine.players.specs import installed_players
    from pauchok.engine.search.features import FEATURES

    if features:
        rows = [{"feature": name, "meaning": meaning} for name, meaning in FEATURES.items()]
        _show(rows, form, "Weigh them under [weights] in a TOML file, or as in planner:in_suit=0.")
        return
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


@click.command(short_help="List the games and the house rules.")
@options.output_format()
def variants(form: str) -> None:
    """List the games. Each can be played with 1, 2 or 4 suits.

    \b
    Example:
      pauchok variants --format json
    """
    from pauchok.engine.game.variants import HOUSE_RULES, VARIANTS

    rows = [
        {
            "name": variant.name,
            "decks": variant.decks,
            "columns": variant.columns,
            "stock": variant.stock,
            "face_up": "the top card" if variant.face_down else "all",
            "cards_leave": "one by one" if variant.one_by_one else "as a whole run",
            "house_rules": list(variant.house_rules),
            "aliases": list(variant.aliases),
        }
        for variant in VARIANTS.values()
    ]
    rules = "".join(f"\n  {name:<14} {meaning}" for name, meaning in HOUSE_RULES.items())
    _show(rows, form, f"House rules, for --rule NAME and --rule no-NAME:{rules}")
