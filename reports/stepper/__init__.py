"""A game to step through in a browser: on a page of its own, in a review or in the report."""
