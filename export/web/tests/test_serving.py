"""serve.py, and the site that it writes for a static host."""

import re
import subprocess
import threading
from functools import partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from subprocess import PIPE
from urllib.parse import urlsplit

import pytest


@pytest.fixture
def serve(serve_command):
    return lambda *options: subprocess.run(
        [*serve_command, *options], capture_output=True, text=True, timeout=100
    )


@pytest.fixture
def static_host(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("path", ["/serve.py", "/../package.json", "/litert/", "/node_modules/"])
def test_serves_nothing_but_the_site(url, path):
    connection = HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", path)
    assert connection.getresponse().status == 404
    connection.close()


def test_the_written_site_runs_in_a_subfolder(serve, browser, model, tmp_path, static_host):
    assert serve(model, "--out", tmp_path / "site").returncode == 0
    assert browser("visit", f"{static_host}/site/").error == ""
    assert browser("paste", "Sei libero domani?").translation


def test_a_failed_load_is_named_and_can_be_tried_again(
    serve, browser, model, tmp_path, static_host
):
    serve(model, "--out", tmp_path / "site")
    (tmp_path / "site/model.tflite").rename(tmp_path / "away")
    shown = browser("visit", f"{static_host}/site/")
    assert shown.error == "Cannot open model.tflite. The server answered 404."
    (tmp_path / "away").rename(tmp_path / "site/model.tflite")
    assert browser("reloadWith", "Try again").error == ""
    assert browser("paste", "Sei libero domani?").translation


def test_both_directions_work_once_the_server_is_gone(serve_command, browser):
    with subprocess.Popen([*serve_command, "--port", "0"], stdout=PIPE, text=True) as server:
        address = re.search(r"http://\S+", server.stdout.readline())[0]
        try:
            browser("visit", address)
            browser("awaitWorker")
        finally:
            server.terminate()
    assert browser("visit", address).languages == ["Italian", "English"]
    english = browser("paste", "Ho una macchina rossa.").translation
    shown = browser("click", "Swap languages")
    assert (shown.error, shown.languages) == ("", ["English", "Italian"])
    assert (shown.source, shown.translation) == (english, "Ho una macchina rossa.")


def test_mistakes_end_with_a_remedy(serve, model, url, tmp_path):
    for options, remedy in [
        ([tmp_path / "none.tflite"], "`kseq export` writes"),
        ([model, "--port", str(urlsplit(url).port)], "Choose another --port."),
        ([model, "--out", tmp_path], "Choose another --out."),
    ]:
        result = serve(*options)
        assert result.returncode
        assert remedy in result.stderr
        assert "Traceback" not in result.stderr
