"""The solver, alone and beside Solvitaire."""

import json
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import pauchok
from benchmarks.measuring import command, show, timed
from pauchok.engine.game.position import describe
from pauchok.engine.game.variants import Game
from pauchok.engine.solver.verdicts import SHORT_BUDGET


class Target(NamedTuple):
    variant: str
    suits: int
    deals: int
    share: float  # of the deals, to be settled


TARGETS = {
    "spiderette-1": Target("spiderette", 1, 1000, 0.999),
    "spiderette-2": Target("spiderette", 2, 1000, 0.999),
    "spiderette-4": Target("spiderette", 4, 1000, 0.98),
    "spidike": Target("spidike", 4, 1000, 0.999),
    "spider-4": Target("spider", 4, 300, 0.99),
}
HARD_DEAL = 259  # of Spidike
SHORT_DEALS = 30
# What coolo/spider did on those, as recorded in the reference data.
COOLO_MOVES = 134
COOLO_SECONDS = 209

PEER_DEALS = 100
PEER_TIMEOUT_MS = 5000
PEER_MEMORY = 8 * 2**30


def solve(variant, suits, deals, rules=(), **options):
    pauchok.solve(variant, suits, rules=rules, deals=1, budget=100_000)
    return timed(pauchok.solve, variant, suits, rules=rules, deals=deals, **options)


def chosen_targets(settings):
    return [each for name, each in TARGETS.items() if name in (settings.games or TARGETS)]


def title_of(target):
    return Game.of(target.variant, target.suits).title


def settled(settings):
    """the default budget on deals 1–1,000, or 1–300 of Spider"""
    for target in chosen_targets(settings):
        verdicts, _, cpu = solve(target.variant, target.suits, target.deals)
        row, moves = pauchok.summary(verdicts).iloc[0], verdicts["moves"].map(len)
        figure = (
            f"{row.winnable} winnable, {row.unwinnable} unwinnable, {row.unknown} unknown; "
            f"{cpu / row.deals:.3f} s a deal; median {moves[moves > 0].median():.0f} moves"
        )
        # Spider's target is for wins alone.
        done = row.winnable if target.variant == "spider" else row.deals - row.unknown
        show(title_of(target), figure, f"{target.share:.1%}", done / row.deals >= target.share)


def memory(_):
    """peak memory on one core, on a deal that uses the whole default budget"""
    command("solve 1 --suits 1")  # compiling takes memory too
    _, idle = command("solve 1 --suits 1")
    _, peak = command(f"solve {HARD_DEAL} --variant spidike --suits 4")
    figure = f"{peak:.0f} MB, of which the search takes {peak - idle:.0f} MB"
    show(f"Spidike, deal {HARD_DEAL}", figure, "500 MB", peak - idle <= 500)


def short_spider():
    verdicts, _, cpu = solve("spider", 4, SHORT_DEALS, short=True, jobs=1)
    moves = verdicts["moves"][verdicts["verdict"] == "winnable"].map(len)
    figure = f"{len(moves)} won in {cpu:.0f} s, median {moves.median():.1f} moves"
    target = f"{COOLO_MOVES} moves in {COOLO_SECONDS} s"
    show("four-suit Spider", figure, target, moves.median() <= COOLO_MOVES and cpu < COOLO_SECONDS)


def short_spiderette(target):
    verdicts, _, cpu = solve(
        target.variant, target.suits, SHORT_DEALS, short=True, budget=SHORT_BUDGET
    )
    moves = verdicts["moves"][verdicts["verdict"] == "winnable"].map(len)
    show(title_of(target), f"median {moves.median():.1f} moves; {cpu / SHORT_DEALS:.1f} s a deal")


def short(settings):
    """`solve --short` on deals 1–30; in Spider, beside coolo/spider"""
    for target in chosen_targets(settings):
        if target.variant == "spider":
            short_spider()
        elif target.variant == "spiderette":
            short_spiderette(target)


def ask_solvitaire(program, folder, deal):
    """Its verdict in `smart` mode, and the processor seconds that it took."""
    layout = describe(pauchok.Position.deal(deal, "spidike", 4))
    written = json.dumps({"tableau piles": layout["columns"], "stock": layout["stock"][::-1]})
    (folder / "deal.json").write_text(written.replace('"T', '"10'))
    flags = (
        f"--custom-rules rules.json --classify --timeout {PEER_TIMEOUT_MS} --streamliners "
        "smart-solvability"
    )
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    reply = subprocess.run(
        [program, *flags.split(), "deal.json"],
        cwd=folder,
        capture_output=True,
        text=True,
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (PEER_MEMORY, PEER_MEMORY)),
    )
    after, last = resource.getrusage(resource.RUSAGE_CHILDREN), reply.stdout.split(",")[-1].strip()
    verdict = {"solved": "winnable", "unsolvable": "unwinnable"}.get(last, "unknown")
    return verdict, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def beside_solvitaire(settings):
    """time to settle as many of Spidike deals 1–100 as Solvitaire does, one core each"""
    if not settings.solvitaire or not Path(settings.solvitaire_rules).is_file():
        raise SystemExit("Give --solvitaire PATH and --solvitaire-rules PATH.")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rules.json").write_bytes(Path(settings.solvitaire_rules).read_bytes())
        program = Path(settings.solvitaire).resolve()
        theirs, seconds = zip(
            *(ask_solvitaire(program, Path(folder), n + 1) for n in range(PEER_DEALS)), strict=True
        )
    needed, budget = PEER_DEALS - theirs.count("unknown"), 250
    show("Solvitaire", f"{needed} settled in {sum(seconds):.0f} s")
    while (
        (ours := solve("spidike", 4, PEER_DEALS, budget=budget, jobs=1)).value["verdict"]
        != "unknown"
    ).sum() < needed:
        budget *= 2
    ratio, count = sum(seconds) / ours.cpu_seconds, (ours.value["verdict"] != "unknown").sum()
    show(
        f"pauchok, budget {budget:,}",
        f"{count} settled in {ours.cpu_seconds:.2f} s, {ratio:,.0f}× sooner",
        "50×",
        ratio >= 50,
    )
    full = solve("spidike", 4, PEER_DEALS, jobs=1).value["verdict"]
    clashes = [
        n
        for n, both in enumerate(zip(full, theirs, strict=True), 1)
        if set(both) == {"winnable", "unwinnable"}
    ]
    show("contradictions at the default budget", clashes or "none", "none", not clashes)
