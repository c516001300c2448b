"""A list of tips: a player that a person can learn by heart."""
