"""Serve the translation page on this computer, or write it out for a static host."""

import argparse
import contextlib
import json
import mimetypes
import shutil
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

WEB = Path(__file__).resolve().parent
PACKAGES = WEB / "node_modules"
KSEQ = WEB.parents[1] / "kseq"
BUNDLED = [KSEQ / f"pretrained/{name}.tflite" for name in ("it-en", "en-it")]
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


def site_files(models: list[Path]) -> dict[str, bytes]:
    """Every file of the site, by its address."""
    litert, page = PACKAGES / "@litertjs", WEB / "page"
    wasm = [build + suffix for build in WASM_BUILDS for suffix in (".js", ".wasm")]
    served = dict(zip(("model.tflite", "reverse.tflite"), models, strict=False))
    paths = {
        **{path.relative_to(page).as_posix(): path for path in page.rglob("*.*")},
        **{f"litert/{name}": litert / "core/wasm" / name for name in wasm},
        "litert/core.js": litert / "core/dist/index.js",
        "litert/wasm-utils.js": litert / "wasm-utils/dist/index.js",
        **served,
    }
    del paths["node.js"]
    files = {address: path.read_bytes() for address, path in paths.items()}
    files["text/data.js"] = b"export default " + (KSEQ / "text/rules.json").read_bytes()
    files["site.js"] = f"export const SERVED_MODELS = {json.dumps([*served])};\n".encode()
    worker = files.pop("offline.js")
    return files | {"offline.js": f"const FILES = {json.dumps(sorted(files))};\n".encode() + worker}


def write_site(files: dict[str, bytes], folder: Path) -> None:
    folder.mkdir(parents=True)  # refuses a folder that exists, so nothing is overwritten
    for address, content in files.items():
        (folder / address).parent.mkdir(exist_ok=True)
        (folder / address).write_bytes(content)


def serve_site(files: dict[str, bytes], port: int) -> None:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            address = urlsplit(self.path).path[1:] or "index.html"
            if address not in files:
                self.send_error(404)
                return
            self.send_response(200)
            kind, _ = mimetypes.guess_type(address)
            self.send_header("Content-Type", kind or "application/octet-stream")
            self.send_header("Content-Length", str(len(files[address])))
            # The next run may serve another model at the same address.
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
            self.wfile.write(files[address])

        def log_request(self, *_: object) -> None:
            """Only errors are worth a line."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        print(f"Open http://127.0.0.1:{server.server_port}/ (Ctrl-C stops the server)", flush=True)
        with contextlib.suppress(KeyboardInterrupt):
            server.serve_forever()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "model", nargs="?", type=Path, help="a .tflite from `kseq export`, or else the bundled two"
    )
    parser.add_argument("reverse", nargs="?", type=Path, help="a .tflite for the other direction")
    parser.add_argument("--port", type=int, default=8000, help="8000 by default; 0 for a free one")
    parser.add_argument("--out", type=Path, help="write the site to this new folder, and stop")
    options = parser.parse_args()
    models = [path for path in (options.model, options.reverse) if path] or BUNDLED
    for model in models:
        if not model.is_file():
            parser.error(f"{model} is not a file. `kseq export` writes a model.tflite.")
    install_packages()
    files = site_files(models)
    try:
        if options.out:
            write_site(files, options.out)
        else:
            serve_site(files, options.port)
    except (OSError, OverflowError) as error:
        sys.exit(f"{error}. Choose another {'--out' if options.out else '--port'}.")


if __name__ == "__main__":
    main()
