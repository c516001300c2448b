"""The built-in players, and the referee that keeps them honest."""
