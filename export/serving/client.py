"""Translate sentences through TF Serving's REST API, with the standard library alone."""

import argparse
import json
import sys
import urllib.error
import urllib.request


def translate(sentences: list[str], url: str, beam: bool = False) -> dict[str, list]:
    """Lists under `translation`, `score` and `finished`, with an entry for each sentence."""
    body = {"signature_name": "beam" if beam else "serving_default", "inputs": {"text": sentences}}
    request = urllib.request.Request(f"{url}/v1/models/kseq:predict", json.dumps(body).encode())
    with urllib.request.urlopen(request, timeout=30) as reply:
        return json.load(reply)["outputs"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", nargs="+")
    parser.add_argument("--url", default="http://localhost:8501")
    parser.add_argument("--beam", action="store_true")
    arguments = parser.parse_args()
    try:
        outputs = translate(arguments.sentences, arguments.url, arguments.beam)
    except urllib.error.HTTPError as error:
        sys.exit(f"The server refused the request: {error.read().decode()}")
    except OSError as error:
        sys.exit(f"No answer from {arguments.url}: {error}. Is the server running?")
    for text, finished in zip(outputs["translation"], outputs["finished"], strict=True):
        print(text if finished else f"{text} [cut]")
