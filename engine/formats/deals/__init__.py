"""Users' deals in bulk: a list of numbers, JSON Lines or CSV."""
