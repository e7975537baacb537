"""Downloads, against a loopback server."""

import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kseq.core.errors import KseqError
from kseq.corpus import read_corpus, tatoeba


def archive():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as file:
        file.writestr("_about.txt", "About")
        file.writestr("ita.txt", "Hello\tCiao\tCC-BY 2.0 (France) Attribution: tatoeba.org #1\n")
    return out.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/ita-eng.zip":
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(archive())))
        self.end_headers()
        self.wfile.write(self.server.body)


@pytest.fixture
def site(monkeypatch, tmp_path):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.body = archive()
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(tatoeba, "SITE", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield server
    stop(server)


def stop(server):
    server.shutdown()
    server.server_close()


def test_downloads_once_with_attribution(site, capsys):
    corpus = read_corpus("tatoeba:ita")
    assert (list(corpus), corpus.languages) == ([("Hello", "Ciao")], ("en", "it"))
    out, err = capsys.readouterr()
    assert not out
    assert "100%" in err and "CC BY 2.0 FR" in err
    stop(site)
    assert list(read_corpus("tatoeba:ita", columns="it,en")) == [("Ciao", "Hello")]


def test_offline(site):
    stop(site)
    with pytest.raises(KseqError, match=r"Check the connection.*save it as .*ita-eng\.zip"):
        read_corpus("tatoeba:ita")


def test_a_broken_download_is_not_cached(site, tmp_path):
    site.body = archive()[:50]
    with pytest.raises(KseqError, match="not a whole zip"):
        read_corpus("tatoeba:ita")
    assert not list((tmp_path / "kseq" / "tatoeba").iterdir())


def test_an_oversized_download_is_refused(site, monkeypatch):
    monkeypatch.setattr(tatoeba, "MAX_DOWNLOAD_BYTES", 10)
    with pytest.raises(KseqError, match="larger than the limit"):
        read_corpus("tatoeba:ita")


@pytest.mark.parametrize(
    ("name", "message"), [("tatoeba:xyz", "no tatoeba:xyz"), ("tatoeba:../a", "three-letter")]
)
def test_unknown_languages(name, message, site):
    with pytest.raises(KseqError, match=message):
        read_corpus(name)
