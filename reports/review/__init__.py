"""Reviews in words, tables and a page."""
