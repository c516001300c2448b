"""Drives the demo player of a PySolFC checkout without a window."""

import importlib
import sys
import time
import types
from pathlib import Path

GAME_IDS = {
    "spiderette": 24,
    "spidike": 458,
    "baby-spiderette": 47,
    "black-widow": 49,
    "easthaven": 224,
    "freds-spider": 459,
    "mrs-mop": 309,
    "open-spider": 461,
    "relaxed-spider": 10,
    "scorpion": 29,
    "tarantula": 680,
    "wasp": 185,
    "yukon": 19,
    "klondike": 2,
    "klondike-by-threes": 18,
}
DEMO_LEVEL = 2  # the level that does not peek


class Inert:
    """Stands in for everything on screen: any call or attribute gives the same nothing."""

    def __init__(self, *args, **kwargs):
        pass

    def __getattr__(self, name):
        return self

    def __call__(self, *args, **kwargs):
        return self

    def __bool__(self):
        return False

    def __getitem__(self, key):
        return self

    def __iter__(self):
        return iter(())


class Images(Inert):
    CARDW, CARDH, CARD_XOFFSET, CARD_YOFFSET = 71, 96, 12, 20
    SHADOW_XOFFSET = SHADOW_YOFFSET = CARD_DX = CARD_DY = 0
    _xfactor = _yfactor = reduced = 1

    def getSize(self):
        return self.CARDW, self.CARDH

    def getOffsets(self):
        return self.CARD_XOFFSET, self.CARD_YOFFSET

    def getDelta(self):
        return 0, 0


class Toolkit(types.ModuleType):
    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert


def _load(checkout):
    sys.path.insert(0, str(Path(checkout)))
    toolkit = sys.modules["pysollib.pysoltk"] = Toolkit("pysollib.pysoltk")
    toolkit.TOOLBAR_BUTTONS = toolkit.STATUSBAR_ITEMS = ()
    import pysollib.mygettext  # noqa: F401
    from pysollib.acard import AbstractCard

    class UndrawnCard(AbstractCard):
        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            self.item = Inert()

        def showFace(self, unhide=1):
            self.face_up = 1

        def showBack(self, unhide=1):
            self.face_up = 0

    toolkit.Card = UndrawnCard
    for module in ("klondike", "spider", "yukon"):
        importlib.import_module(f"pysollib.games.{module}")


def _new_game(variant, suits):
    from pysollib.gamedb import GAME_DB
    from pysollib.options import Options

    app, info = Inert(), GAME_DB.get(GAME_IDS[variant])
    app.opt, app.images, app.canvas = Options(), Images(), Inert()
    app.opt.animations = app.opt.shadow = app.opt.shade = app.opt.randomize_place = 0
    app.opt.compact_stacks = app.opt.flip_animation = app.opt.redeal_animation = False
    app.canvas.xmargin = app.canvas.ymargin = 0
    app.canvas.preview, app.getFont = 2, lambda name: ("sans", 10)
    game = info.gameclass(info)
    game.createPreview(app)
    shuffle, dealt_suits = game.shuffle, [card.suit for card in game.cards]

    def shuffle_then_merge_suits():
        for card, suit in zip(game.cards, dealt_suits, strict=True):
            card.suit = suit
        shuffle()
        for card in game.cards:
            card.suit -= card.suit % (4 // suits)
            card.color = card.suit // 2

    game.shuffle = shuffle_then_merge_suits
    return game


def _wins(game, deal):
    from pysollib.pysolrandom import construct_random

    game.demo = None
    game.newGame(random=construct_random(str(deal)), autoplay=0)
    demo = game.demo = types.SimpleNamespace(
        level=DEMO_LEVEL, mixed=0, sleep=0, last_deal=[], snapshots=[], hint=None, keypress=None
    )
    while not game.isGameWon():
        stuck = game.playOneDemoMove(demo)
        game.finishMove()
        game.hints.list = None
        if stuck:
            return False
    return True


def time_demo(checkout, ours, deals):
    """Returns the wins and the processor seconds."""
    if "pysollib" not in sys.modules:
        _load(checkout)
    game = _new_game(ours.variant.name, ours.suits)
    started = time.process_time()
    wins = sum(_wins(game, deal) for deal in deals)
    return wins, time.process_time() - started
