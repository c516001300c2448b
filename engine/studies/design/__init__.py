"""From a wanted difficulty to the rules: a search over the games that a sweep spans."""
