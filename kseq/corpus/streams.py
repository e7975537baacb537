"""Open a file that may be gzipped or zipped, and read its lines within the limits of size."""

import errno
import gzip
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, cast

from kseq.core.errors import KseqError

MAX_LINE_BYTES = 2**20
MAX_UNPACKED_BYTES = 2**31
MAX_DOCUMENT_BYTES = 2**28  # for formats that are parsed whole

NOTES = {"_about", "readme", "license", "licence"}
# zipfile raises RuntimeError for a password or an unknown method, and UnicodeError for a name.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeError)
_RESAVE = 'Save it as UTF-8 (in Excel, "CSV UTF-8"), or convert it with iconv.'


@dataclass(frozen=True)
class File:
    path: Path
    member: str | None = None  # inside a zip

    def __str__(self) -> str:
        return f"{self.path} ({self.member!r})" if self.member else str(self.path)

    @property
    def unpacked_name(self) -> PurePath:
        return PurePath(PurePath(self.member or self.path).name.lower().removesuffix(".gz"))

    @contextmanager
    def open(self, limit: int | None = None) -> Iterator[IO[bytes]]:
        limit = limit or MAX_UNPACKED_BYTES
        with _unpacking(self.path), ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            size = os.fstat(stream.fileno()).st_size
            if self.member:
                archive = stack.enter_context(zipfile.ZipFile(stream))
                stream = stack.enter_context(archive.open(self.member))
                size = archive.getinfo(self.member).file_size
            if (self.member or self.path.name).lower().endswith(".gz"):
                stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
                # The size in a gzip trailer wraps round, and unpacking is far quicker than parsing.
                size = stream.seek(limit + 1)
                stream.seek(0)
            if size > limit:
                raise KseqError(
                    f"{self} holds more than {limit >> 20:,} MiB unpacked, the limit for its "
                    "format. Use a part of it."
                )
            yield stream

    def lines(self, limit: int | None = None) -> Iterator[str]:
        """Only LF ends a line, so that a stray CR or U+2028 shifts nothing."""
        with self.open(limit) as stream:
            for number, raw in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""), 1):
                line = self._decode(raw, number) if len(raw) <= MAX_LINE_BYTES else None
                if number == 1 and not raw.endswith(b"\n") and b"\r" in raw.rstrip():
                    raise KseqError(
                        f"{self} ends its lines with CR alone, as old Macs did. "
                        "Save it with Unix (LF) or Windows (CRLF) line endings."
                    )
                if line is None:
                    raise KseqError(
                        f"{self}, line {number}: longer than the limit of {MAX_LINE_BYTES:,} "
                        "bytes. Put one sentence or pair on each line."
                    )
                yield line.rstrip("\r\n").replace("\r", " ")

    def text(self) -> str:
        with self.open(MAX_DOCUMENT_BYTES) as stream:
            return self._decode(stream.read(), 1)

    def _decode(self, raw: bytes, number: int) -> str:
        # UTF-16 without a byte-order mark can be valid UTF-8, and would be misread in silence.
        if number == 1 and raw.count(0) > max(1, len(raw) // 3):
            raise KseqError(f"{self}, line 1: not UTF-8 text, perhaps UTF-16. {_RESAVE}")
        try:
            return raw.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            number += error.object.count(b"\n", 0, error.start)
            byte = error.object[error.start]
            raise KseqError(
                f"{self}, line {number}: not UTF-8 text (byte 0x{byte:02X}). {_RESAVE}"
            ) from None


def files_in(path: Path) -> list[File]:
    """The file itself, or the members of a zip without its notes and hidden files."""
    if path.is_dir():
        raise KseqError(f"{path} is a folder. Name the corpus file in it.")
    if not path.exists():
        raise KseqError(f"{path} does not exist. Check the name and the current folder.")
    if path.suffix.lower() != ".zip":
        return [File(path)]
    with _unpacking(path), zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name and not name.endswith("/")]
    return [
        File(path, name)
        for name in names
        if PurePath(name).stem.lower() not in NOTES and not PurePath(name).name.startswith(".")
    ]


@contextmanager
def _unpacking(path: Path) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        # gzip and bzip2 give no errno, and a wrong offset gives EINVAL. The rest are the disk's.
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):
            raise
        raise KseqError(
            f"{path} cannot be unpacked: {error}. Download it again, or unpack it yourself."
        ) from None
