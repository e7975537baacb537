"""Closed streams and terminal escapes, with the bundled model."""

import json
import shlex
import subprocess
import sys

import pytest

KSEQ = shlex.join([sys.executable, "-m", "kseq"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("translate <&-", "stdin is closed"),
        ("translate Ciao >&-", "stdout is closed"),
        ("info >&-", "stdout is closed"),
        ("translate Ciao >/dev/full", "No space left"),
    ],
)
def test_a_stream_that_is_of_no_use_ends_in_one_message(line, message):
    result = subprocess.run(f"{KSEQ} {line}", shell=True, capture_output=True, text=True)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1


def test_a_closed_stderr_sends_no_message_to_stdout():
    result = subprocess.run(f"{KSEQ} translate --model no 2>&-", shell=True, capture_output=True)
    assert (result.returncode, result.stdout) == (1, b"")


def test_terminal_escapes_pass_by_the_model(command):
    escapes = ["\x1b[2K", "\x1b[?25l", "\x1b]0;un titolo\x07", "\x1b(B"]
    lines = "".join(f"{escape}Sei libero domani?\n" for escape in escapes)
    expected = "".join(f"{escape}Are you free tomorrow?\n" for escape in escapes)
    assert command("translate", "--threads", 2, stdin=lines.encode()).stdout == expected


def test_info_names_the_lowest_runtime(command):
    assert json.loads(command("info", "--json").stdout)["lowest_runtime"] == "2.18"
