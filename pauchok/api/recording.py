"""`record`, as `pauchok` offers it."""

from typing import Unpack

from pauchok.api.arguments import Players, Playing, Suits, Variants, plan_of, runner_of, spelt_out
from pauchok.engine.errors import InputError
from pauchok.engine.studies.recording import Recording, record_games


@spelt_out
def record(
    variants: Variants = None,
    suits: Suits = None,
    players: Players = None,
    **shared: Unpack[Playing],
) -> Recording:
    """Play one game's deals, and write a row for each move into the new Parquet file `out`.

    The arguments are those of `run`, but a range starts at the first training deal by default.
    Returns the `path`, and the counts of `games`, `wins` and `moves`.
    """
    if shared.get("out") is None:
        raise InputError('name the file to write, as in out="games.parquet".')
    plan = plan_of(shared, variants=variants, suits=suits, players=players)
    return record_games(plan, runner_of(shared, out=None), shared["out"])
