import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE
from types import SimpleNamespace

import pytest

WEB = Path(__file__).resolve().parents[1]


def require(program, package):
    return shutil.which(program) or pytest.fail(
        f"{program} is not on PATH. Install the package {package}.", pytrace=False
    )


@pytest.fixture(scope="session")
def model():
    if "KSEQ_MODEL" not in os.environ:
        pytest.fail("Set KSEQ_MODEL to a .tflite, or run `make test-web`.", pytrace=False)
    return Path(os.environ["KSEQ_MODEL"])


@pytest.fixture(scope="session")
def node():
    """Call with a script of this folder and its input, and get its output. Both go as JSON."""

    subprocess.run([sys.executable, "-c", "import serve; serve.install_packages()"], cwd=WEB)

    def run(script, value, *arguments):
        command = [require("node", "nodejs"), "--no-warnings", WEB / "tests" / script, *arguments]
        return json.loads(subprocess.check_output(command, input=json.dumps(value).encode()))

    return run


@pytest.fixture(scope="session")
def serve_command():
    require("npm", "npm")
    return [sys.executable, WEB / "serve.py"]


@pytest.fixture(scope="session")
def url(serve_command, model):
    with subprocess.Popen([*serve_command, model, "--port", "0"], stdout=PIPE, text=True) as server:
        address = re.search(r"http://\S+", server.stdout.readline())
        assert address, "serve.py stopped: see its stderr"
        yield address[0]
        server.terminate()


@pytest.fixture(scope="session")
def browser(url):
    """Call with an action of browser.js, and get what the page then shows."""
    command = [require("node", "nodejs"), WEB / "tests/browser.js", require("chromium", "chromium")]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8") as process:

        def act(*action):
            print(json.dumps(action, default=str), file=process.stdin, flush=True)
            reply = process.stdout.readline()
            assert reply, "browser.js stopped: see its stderr"
            shown = SimpleNamespace(**json.loads(reply))
            assert shown.faults == []
            return shown

        yield act


@pytest.fixture(scope="module")
def page(browser, url):
    """The browser, with the page open. Loading is slow, so the tests of a file share it."""
    assert browser("visit", url).error == ""
    return browser
