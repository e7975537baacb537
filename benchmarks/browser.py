"""A pasted document in headless Chromium: browser.py MODEL.tflite SENTENCES [export/web]"""

import json
import re
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

from timing import read_sources, seconds, spread

SENTENCES, TURNS = 300, 3
WEB = Path(__file__).parents[1] / "export/web"

site = Path(sys.argv[3]) if sys.argv[3:] else WEB  # another checkout's page, to compare with
document = "\n".join(spread(read_sources(sys.argv[2]), SENTENCES)[:SENTENCES])
serve = [sys.executable, site / "serve.py", sys.argv[1], "--port", "0"]
drive = ["node", site / "tests/browser.js", shutil.which("chromium")]


def act(*action: str) -> None:
    print(json.dumps(action), file=browser.stdin, flush=True)
    if error := json.loads(browser.stdout.readline())["error"]:
        sys.exit(error)


with (
    subprocess.Popen(serve, stdout=PIPE, text=True) as server,
    subprocess.Popen(drive, stdin=PIPE, stdout=PIPE, encoding="utf-8") as browser,
):
    try:
        url, times = re.search(r"http://\S+", server.stdout.readline())[0], []
        for _ in range(TURNS):
            act("visit", url)  # afresh, as the page remembers its translations
            times.append(seconds(act, "paste", document))
    finally:
        server.terminate()
print(f"\nThe browser takes {statistics.median(times):.2f} s for {SENTENCES} of {sys.argv[2]}.")
