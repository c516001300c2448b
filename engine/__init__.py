"""The games, and everything that plays them."""

__version__ = "1.1.0"
