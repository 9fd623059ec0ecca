"""Runs `sayso serve` or `sayso proxy` as a user would, on a free loopback port."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace


@contextmanager
def serving(folder, *arguments, name="serve", verifier="tests.store.samples:Literal", **variables):
    """Yield the process, its URL and its log. It runs in `folder`."""
    inherited = {key: value for key, value in os.environ.items() if key not in ("SAYSO_STORE", "SAYSO_TOKEN")}
    root = Path(__file__).parents[2]
    environment = {**inherited, "PYTHONPATH": f"{root}{os.pathsep}{root / 'src'}", **variables}
    command = [sys.executable, "-m", "sayso", name, "--port", "0", "--verifier", verifier, *arguments]
    log, deadline = folder / "serve.log", time.monotonic() + 60
    with log.open("w") as out, subprocess.Popen(command, cwd=folder, env=environment, stderr=out) as process:
        try:
            while not (found := re.search(r"serving (http://\S+),", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield SimpleNamespace(process=process, url=found[1], log=log)
        finally:
            process.kill()
