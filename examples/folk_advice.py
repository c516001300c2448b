"""Two common pieces of advice. Each is about several columns at once, as no built-in feature is."""

import pauchok


def is_untidy(table, column):
    for index in range(table.face_down(column) + 1, table.height(column)):
        if table.rank(column, index - 1) != table.rank(column, index) + 1:
            return True
    return False


@pauchok.feature
def untidy_columns(table):
    """Columns with a face-up card out of sequence. The advice: keep the mess in one junk pile."""
    return sum([is_untidy(table, column) for column in range(table.columns)])


@pauchok.feature
def landing_places(table):
    """Unseen cards that an exposed card could take. The advice: keep a home for the next card."""
    places, ranks_met = 0, 0
    for column in range(table.columns):
        rank = table.rank(column, -1) if table.height(column) else 0
        if rank > 1 and not ranks_met >> rank & 1:
            places += table.unseen(rank - 1)
            ranks_met |= 1 << rank
    return places
