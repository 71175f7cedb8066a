"""Slow work runs as a program of its own, where it never delays a picture and can be ended at once."""

import os
import subprocess
import sys


def launch(module: str) -> "subprocess.Popen[bytes]":
    """It reads JSON from its input, and writes JSON."""
    # -P: the current folder may be a stranger's design, and nothing is to be imported from it.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", f"printkit.preview.{module}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
    )
