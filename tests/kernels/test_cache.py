"""The compile cache, on tiny kernels added to a copy of the package."""

import errno
import os
import shutil
import subprocess
import sys

import numba
import pytest

from pauchok.engine.kernels.cache import KernelCache
from tests.helpers import ROOT

LOW = """
from pauchok.engine.kernels.jit import kernel

@kernel
def factor():
    return 2
"""
HIGH = """
from pauchok.engine.kernels.jit import entry
from pauchok.engine.low import factor

@entry
def scaled(number):
    return number * factor()
"""
PROGRAM = """
from {module} import scaled
print(*map(scaled, [{numbers}]), "compiled", len(scaled.stats.cache_misses))
"""


def doubled(number):
    return 2 * number


def use_cache(folder):
    """Runs a kernel as a fresh process would, and says whether the cache had it."""
    compiled = numba.njit(doubled)
    compiled._cache = KernelCache(doubled, folder)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-100], flipped], ids=["empty", "cut", "flipped"]
)
def test_a_damaged_file_is_a_miss_and_is_replaced(tmp_path, damage):
    assert not use_cache(tmp_path)
    (file,) = tmp_path.glob("doubled-*")
    file.write_bytes(damage(file.read_bytes()))
    assert not use_cache(tmp_path)
    assert use_cache(tmp_path)


def test_a_full_disk_gives_one_note_and_leaves_no_file(tmp_path, monkeypatch, caplog):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)
    assert not use_cache(tmp_path)
    assert not use_cache(tmp_path)
    assert caplog.text.count("cannot be saved") == 1
    assert not list(tmp_path.glob("*doubled*"))


@pytest.fixture
def engine(tmp_path):
    copy = tmp_path / "pauchok"
    shutil.copytree(ROOT / "pauchok", copy, ignore=shutil.ignore_patterns("data", "reports", "cli"))
    (copy / "engine/low.py").write_text(LOW)
    (copy / "engine/high.py").write_text(HIGH)
    return copy / "engine"


def start(engine, numbers, module="pauchok.engine.high"):
    folder = engine.parent.parent
    return subprocess.Popen(
        [sys.executable, "-B", "-c", PROGRAM.format(numbers=numbers, module=module)],
        stdout=subprocess.PIPE,
        text=True,
        cwd=folder,
        env=os.environ | {"PAUCHOK_CACHE": str(folder / "cache")},
    )


def output(process):
    return process.communicate()[0].strip()


def test_two_processes_can_save_different_signatures_at_once(engine):
    both = [start(engine, "3"), start(engine, "0.25")]
    assert list(map(output, both)) == ["6 compiled 1", "0.5 compiled 1"]
    assert output(start(engine, "3, 0.25")) == "6 0.5 compiled 0"


def test_of_two_processes_that_miss_one_kernel_only_one_compiles_it(engine):
    both = [start(engine, "3"), start(engine, "3")]
    assert sorted(map(output, both)) == ["6 compiled 0", "6 compiled 1"]


def test_only_an_edit_in_an_imported_kernel_file_compiles_again(engine):
    assert output(start(engine, "3")) == "6 compiled 1"
    with (engine / "game/cards.py").open("a") as unrelated:
        unrelated.write("# edited\n")
    assert output(start(engine, "3")) == "6 compiled 0"
    (engine / "low.py").write_text(LOW.replace("2", "5"))
    assert output(start(engine, "3")) == "15 compiled 1"


def test_a_kernel_outside_the_engine_follows_its_own_file_and_its_imports(engine):
    outside = engine.parent.parent / "outside.py"
    outside.write_text(HIGH)
    assert output(start(engine, "3", "outside")) == "6 compiled 1"
    outside.write_text(HIGH.replace("*", "+"))
    assert output(start(engine, "3", "outside")) == "5 compiled 1"
    (engine / "low.py").write_text(LOW.replace("2", "5"))
    assert output(start(engine, "3", "outside")) == "8 compiled 1"
