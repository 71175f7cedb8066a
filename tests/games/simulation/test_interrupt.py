import contextlib
import os
import signal
import subprocess
import sys

import pytest

SCRIPT = """
import sys
import printkit

def progress(done, total):
    global told
    if done > 1 and not told:
        told = True
        print("playing", flush=True)

told = False
if __name__ == "__main__":
    try:
        printkit.simulate("heckmeck", games=10_000_000, jobs=2, progress=progress)
    except KeyboardInterrupt:
        sys.exit(130)
"""


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize(
    ("send", "name", "code"), [("killpg", "SIGINT", 130), ("kill", "SIGINT", 130), ("kill", "SIGKILL", -9)]
)
def test_workers_stop_with_the_simulation(tmp_path, send, name, code):
    (tmp_path / "long.py").write_text(SCRIPT)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, tmp_path / "long.py"], text=True, start_new_session=True, **pipes
    ) as run:
        try:
            assert run.stdout.readline() == "playing\n"
            getattr(os, send)(run.pid, getattr(signal, name))
            # The workers hold these pipes too, so this returns only once they are all gone.
            _, errors = run.communicate(timeout=60)
        except BaseException:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            raise
    assert run.returncode == code
    assert "Traceback" not in errors
