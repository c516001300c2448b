"""Importing this registers `pauchok/Patience-v0` with Gymnasium."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    if error.name != "gymnasium":
        raise
    raise ModuleNotFoundError(
        'pauchok.gym needs Gymnasium. Install it with: pip install "pauchok[gym]"', name=error.name
    ) from None

from pauchok.gym.environments import PatienceEnv, PatienceVectorEnv

__all__ = ["PatienceEnv", "PatienceVectorEnv"]

# Gymnasium's two wrappers would hide `action_masks`, and the environment makes their checks itself.
gymnasium.register(
    "pauchok/Patience-v0",
    entry_point="pauchok.gym:PatienceEnv",
    vector_entry_point="pauchok.gym:PatienceVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
