"""The expert in games with Klondike's rules and unlimited passes, on the solver's sets of cards."""
