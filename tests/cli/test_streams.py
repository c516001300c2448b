"""What reaches a file or a pipe."""

import errno
import os
import subprocess
import sys

import click

from tests.helpers import COMMAND


def test_redirected_output_is_utf_8_whatever_the_locale(tmp_path):
    player = "class Мой:\n  def choose(self, *_): print('ход −1')"
    (tmp_path / "my.py").write_text(player, "utf-8")
    done = subprocess.run(
        [*COMMAND, "run", "--variant", "spidike", "--deals", "1", "--player", "my.py:Мой"],
        capture_output=True,
        check=True,
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "my.py:Мой" in done.stdout.decode()
    assert "ход −1" in done.stderr.decode()


def test_a_pipe_closed_on_windows_ends_the_command_quietly(cli, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    cli("variants")  # loads the command's modules, some of which read the platform
    monkeypatch.setattr(click, "echo", refuse)
    monkeypatch.setattr(sys, "platform", "win32")
    assert cli.attempt("variants") == (1, "", "")
