"""Writes to the terminal: results to standard output, and messages and progress to standard error."""

import contextlib
import json
import os
import re
import shlex
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.text import Text

    from printkit.core.errors import Finding

_MOST_FINDINGS_SHOWN = 20
_QUIET_SECONDS = 1.0
_CONTROLS = "[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def printable(words: str) -> str:
    """The words without control characters, by which a design's text could steer the terminal."""
    return re.sub(_CONTROLS, " ", words)


def typed_path(path: Path) -> str:
    """The path, quoted for this system's shell."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(str(path))


def complain(message: str) -> None:
    """Write a line to standard error, if that is still open."""
    with contextlib.suppress(OSError):
        click.echo(message, err=True)


def print_json(document: Any) -> None:
    """One JSON document, in ASCII so that any console encoding carries it."""
    click.echo(json.dumps(document, indent=2))


def print_styled(*parts: "str | Text | tuple[str, str]", err: bool = False) -> None:
    """Print a line. A part may be paired with a style of rich's. No text is read as markup."""
    # Imported here, so that a run with nothing to show does not wait for it.
    from rich.console import Console
    from rich.text import Text

    class PipedConsole(Console):
        def on_broken_pipe(self) -> None:
            """Left to `main`, as for any other output."""
            raise BrokenPipeError

    PipedConsole(stderr=err).print(Text.assemble(*parts), soft_wrap=True)


def print_finding(finding: "Finding", *, err: bool = False) -> None:
    """Print one finding, with its level in colour and its code."""
    color = "red" if finding.level == "error" else "yellow"
    code = f" [{finding.code}]" if finding.code else ""
    print_styled((f"{finding.level}:", color), f" {printable(str(finding))}{code}", err=err)


def report_findings(findings: Iterable["Finding"]) -> None:
    """Print findings to standard error: errors first, and no more than fit on a screen."""
    ordered = sorted(findings, key=lambda finding: finding.level != "error")
    for finding in ordered[:_MOST_FINDINGS_SHOWN]:
        with contextlib.suppress(OSError):
            print_finding(finding, err=True)
    if len(ordered) > _MOST_FINDINGS_SHOWN:
        complain(f"…and {len(ordered) - _MOST_FINDINGS_SHOWN} more. `printkit check` lists them all.")


def report_failure(error: Exception) -> int:
    """Say why a command failed, and give its exit status. Any error but our own is raised again."""
    # Imported here, so that `--help` loads no library but click.
    from printkit.core.errors import CheckFailed, Finding, MissingFiles, PrintkitError

    if not isinstance(error, PrintkitError):
        raise error
    if isinstance(error, CheckFailed | MissingFiles):
        report_findings(error.findings)
    else:
        report_findings([Finding("error", "", str(error))])
    return error.exit_code


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A bar for work that outlasts a second, on a terminal only.

    Its callback takes the work done and the total.
    """
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(label, total=None)
    delay = threading.Timer(_QUIET_SECONDS, bar.start)
    delay.start()
    try:
        yield lambda done, total: bar.update(task, completed=done, total=total)
    finally:
        delay.cancel()
        delay.join()
        bar.stop()
