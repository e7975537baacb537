"""Download and cache Tatoeba's pairs with English, as packaged by manythings.org."""

import os
import re
import zipfile
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from kseq.core.errors import KseqError
from kseq.core.files import atomic_path

PREFIX = "tatoeba:"
SITE = "https://www.manythings.org/anki"
MAX_DOWNLOAD_BYTES = 2**28
ATTRIBUTION = "Sentences by the contributors of tatoeba.org, CC BY 2.0 FR, via manythings.org/anki."


def fetch(name: str) -> Path:
    """Give the cached zip for a name such as `tatoeba:ita`, downloading it the first time."""
    code = name.removeprefix(PREFIX).lower()
    if not re.fullmatch("[a-z]{3}", code):
        raise KseqError(f"{name!r} needs a three-letter language code, as in tatoeba:ita.")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    path = cache / "kseq" / "tatoeba" / f"{code}-eng.zip"
    if path.exists():
        return path
    url = f"{SITE}/{path.name}"
    with atomic_path(path) as scratch:
        try:
            _download(url, scratch)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code == 404:
                raise KseqError(
                    f"There is no {name}. The languages are listed at {SITE}/."
                ) from None
            raise KseqError(
                f"Could not download {url}: {error}. Check the connection, or fetch it with a "
                f"browser and save it as {path}."
            ) from None
    return path


def _download(url: str, path: Path) -> None:
    console = Console(stderr=True)
    with (
        urlopen(Request(url, headers={"User-Agent": "kseq"}), timeout=30) as response,
        path.open("wb") as file,
        Progress(*Progress.get_default_columns(), DownloadColumn(), console=console) as progress,
    ):
        task = progress.add_task(path.name, total=response.length)
        while chunk := response.read(2**16):
            progress.advance(task, file.write(chunk))
            if file.tell() > MAX_DOWNLOAD_BYTES:
                raise OSError(f"it is larger than the limit of {MAX_DOWNLOAD_BYTES:,} bytes")
    if not zipfile.is_zipfile(path):
        raise OSError("the reply is not a whole zip file")
    console.print(ATTRIBUTION, highlight=False, soft_wrap=True)
