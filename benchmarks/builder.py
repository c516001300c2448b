"""A small Python player that wins often enough, in one suit, to test an interval on."""

import pauchok


class Builder(pauchok.Player):
    """Makes the highest move that cannot be taken back; otherwise deals, or fills a gap."""

    def choose(self, view, moves, rng):
        cards, hidden = view.face_up, view.face_down
        useful, fillers = [], []
        for move in moves:
            if move.is_deal:
                continue
            *under, head = cards[move.source][: len(cards[move.source]) - move.cards + 1]
            on_parent = bool(under) and under[-1].rank == head.rank + 1
            to_gap = not cards[move.target]
            empties_column = not under and not hidden[move.source]
            if empties_column and (to_gap or view.stock_size):
                continue
            if not on_parent:
                useful.append((not to_gap, head.rank, move))
            elif to_gap:
                fillers.append(move)
        if useful:
            return max(useful)[-1]
        if moves[-1].is_deal:
            return moves[-1]
        return fillers[0] if fillers and view.stock_size else None
