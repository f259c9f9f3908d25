"""What the tests that need other programs share. `.ci/run` installs those programs, and runs the tests.

FREQDICT names another binary than the debug build.
"""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
FREQDICT = Path(os.environ.get("FREQDICT", ROOT / "target/debug/freqdict"))


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), check=False, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout


def rows(*arguments):
    return [json.loads(line) for line in run(FREQDICT, *arguments, "--format", "jsonl").splitlines()]


def demo_documents():
    """The demo's Polish pages as `extract` reads them, with their sites' addresses."""
    pages = [page for page in rows("extract", ROOT / "demo", "--encoding", "utf-8") if page["lang"] == "pl"]
    return [
        {"url": "http://" + page["url"].split("/demo/")[-1], "text": page["text"]} for page in pages if page["text"]
    ]
