"""A quick, exact search for games with Klondike's rules, on positions that are sets of cards."""
