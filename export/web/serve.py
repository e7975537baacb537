"""Serve the translation page with a .tflite on this computer, or write it out for a static host."""

import argparse
import contextlib
import shutil
import subprocess
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

WEB = Path(__file__).resolve().parent
PACKAGES = WEB / "node_modules"
# The runtime picks one of its two single-threaded builds, by what the browser supports.
WASM_BUILDS = ("litert_wasm_internal", "litert_wasm_compat_internal")


def install_packages() -> None:
    stamp = PACKAGES / "installed"
    if stamp.exists() and stamp.stat().st_mtime >= (WEB / "package.json").stat().st_mtime:
        return
    npm = shutil.which("npm")
    if not npm:
        sys.exit("npm is not on PATH. Install the packages nodejs and npm.")
    if subprocess.run([npm, "install"], cwd=WEB, stdout=sys.stderr).returncode:
        sys.exit("npm could not install the browser runtime. Its message is above.")
    stamp.touch()


def site_files(model: Path) -> dict[str, Path]:
    """Every file of the site, by its address."""
    litert = PACKAGES / "@litertjs"
    wasm = [build + suffix for build in WASM_BUILDS for suffix in (".js", ".wasm")]
    return {
        **{path.name: path for path in (WEB / "page").iterdir()},
        **{f"litert/{name}": litert / "core/wasm" / name for name in wasm},
        "litert/core.js": litert / "core/dist/index.js",
        "litert/wasm-utils.js": litert / "wasm-utils/dist/index.js",
        "model.tflite": model,
    }


def write_site(files: dict[str, Path], folder: Path) -> None:
    folder.mkdir(parents=True)  # refuses a folder that exists, so nothing is overwritten
    for address, path in files.items():
        (folder / address).parent.mkdir(exist_ok=True)
        shutil.copyfile(path, folder / address)


def serve_site(files: dict[str, Path], port: int) -> None:
    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            # The empty path opens no file, which answers 404.
            return str(files.get(urlsplit(path).path[1:] or "index.html", ""))

        def end_headers(self) -> None:
            # The next run may serve another model at the same address.
            self.send_header("Cache-Control", "no-store")
            super().end_headers()

        def log_request(self, *_: object) -> None:
            """Only errors are worth a line."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        print(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl-C stops the server)", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a .tflite from `kseq export`")
    parser.add_argument("--port", type=int, default=8000, help="8000 by default; 0 for a free one")
    parser.add_argument("--out", type=Path, help="write the site to this new folder, and stop")
    options = parser.parse_args()
    if not options.model.is_file():
        parser.error(f"{options.model} is not a file. `kseq export` writes a model.tflite.")
    install_packages()
    files = site_files(options.model)
    try:
        if options.out:
            write_site(files, options.out)
        else:
            serve_site(files, options.port)
    except (OSError, OverflowError) as error:
        sys.exit(f"{error}. Choose another {'--out' if options.out else '--port'}.")


if __name__ == "__main__":
    main()
