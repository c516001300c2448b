"""The games that `design` found: as text, as a plot and as a page."""
