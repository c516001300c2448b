"""Many games stepped at once, for the environment, Python players and games as data."""
