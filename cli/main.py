"""The `pauchok` command. Commands import the engine only when they run, so help is quick."""

import contextlib
import errno
import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from typing import NoReturn

import click

from pauchok.cli import (
    compare,
    deal,
    design,
    export,
    grade,
    hint,
    imitate,
    listings,
    play,
    power,
    record,
    replay,
    report,
    review,
    run,
    shuffler,
    solve,
    tips,
    tune,
    verify,
)
from pauchok.engine import __version__
from pauchok.engine.errors import PauchokError, unknown_name

BAD_INPUT = 2
INTERRUPTED = 128 + signal.SIGINT
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_GRACE_SECONDS = 0.8


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands and not (
            ctx.resilient_parsing or cmd_name.startswith("-")
        ):
            raise unknown_name("command", cmd_name, self.commands)
        return self.commands.get(cmd_name)


@click.group(
    cls=Commands,
    commands=[
        run.run,
        compare.compare,
        power.power,
        solve.solve,
        grade.grade,
        shuffler.shuffler,
        report.report,
        design.design,
        tune.tune,
        imitate.imitate,
        tips.tips,
        review.review,
        hint.hint,
        deal.deal,
        play.play,
        replay.replay,
        record.record,
        export.export,
        verify.verify,
        listings.players,
        listings.variants,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="pauchok")
def pauchok() -> None:
    """A laboratory for the one-deck Spider patiences Spiderette and Spidike.

    \b
    Example:
      pauchok run --deals 2000 --player random,greedy,planner
    """


class _Notes(logging.Handler):
    """Notes go to standard error, above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        if "tqdm" in sys.modules and sys.stderr.isatty():
            sys.modules["tqdm"].tqdm.write(record.getMessage(), sys.stderr)
        else:
            click.echo(record.getMessage(), err=True)


_NOTES = _Notes()


def _complain(message: str) -> int:
    click.echo(f"Error: {' '.join(message.splitlines())}", err=True)
    return BAD_INPUT


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to a pipe that nobody reads as EINVAL."""
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def invoke(arguments: list[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    notes = logging.getLogger("pauchok")
    notes.addHandler(_NOTES)
    notes.setLevel(logging.INFO)
    try:
        status = pauchok.main(arguments, "pauchok", standalone_mode=False) or 0
        sys.stdout.flush()
        return int(status)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "pauchok"
        return _complain(f"{error.format_message()} See `{command} --help`.")
    except PauchokError as error:
        return _complain(str(error))
    except (click.Abort, KeyboardInterrupt):
        click.echo(
            "Stopped. A run with an --out folder goes on from here when it is started again.",
            err=True,
        )
        return INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            return 1
        place = error.filename or "the output"
        return _complain(
            f"cannot use {place}: {error.strerror}. Check the path and the free space."
        )
    except MemoryError:
        return _complain("out of memory. Use fewer --jobs, or a smaller budget.")


def _exit_soon_after_ctrl_c() -> None:
    """Python cannot act on Ctrl-C inside the compiler. Stored results are safe at any moment."""
    listener, bell = socket.socketpair()
    bell.setblocking(False)
    signal.set_wakeup_fd(bell.detach())

    def watch() -> None:
        while listener.recv(1) != bytes([signal.SIGINT]):
            pass
        time.sleep(_GRACE_SECONDS)
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        # A terminal shows only its own encoding. A file or a pipe always gets UTF-8.
        encoding = stream.encoding if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="replace")  # type: ignore[union-attr]
    # No kernel uses BLAS, and its idle threads would only take cores and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing pandas and Numba makes many lasting objects; collecting among them only takes time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _exit_soon_after_ctrl_c()
    status = invoke()
    if status == 0:
        gc.freeze()  # spares the collections at exit
        sys.exit(0)
    # A thread may be deep in the compiler, where it cannot be stopped and is not worth a wait.
    if hosts := sys.modules.get("pauchok.engine.plugins.classes.pool"):
        hosts.close_hosts()
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(status)
