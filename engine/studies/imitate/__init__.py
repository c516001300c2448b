"""Fitting the `casual` player to a win rate, or to a log of people's games."""
