"""Results go to standard output; messages go to standard error."""

import contextlib
import json
import os
import re
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from printkit.errors import CheckFailed, Finding, MissingFiles, PrintkitError

_SHOWN = 20
_CONTROLS = "[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"


def printable(words: str) -> str:
    """A design's text must not steer the terminal that shows it."""
    return re.sub(_CONTROLS, " ", words)


def typed_path(path: Path) -> str:
    """As it must be typed in a command."""
    return f'"{path}"' if os.name == "nt" else shlex.quote(str(path))


def complain(message: str) -> None:
    with contextlib.suppress(OSError):
        click.echo(message, err=True)


def print_json(document: Any) -> None:
    """One JSON document, in ASCII so that any console encoding carries it."""
    click.echo(json.dumps(document, indent=2))


def describe(finding: Finding) -> str:
    color = None if os.environ.get("NO_COLOR") else "red" if finding.level == "error" else "yellow"
    level = click.style(f"{finding.level}:", fg=color) if color else f"{finding.level}:"
    return f"{level} {printable(str(finding))}" + (f" [{finding.code}]" if finding.code else "")


def report_findings(findings: Iterable[Finding]) -> None:
    """Errors first, and no more than fit on a screen."""
    ordered = sorted(findings, key=lambda finding: finding.level != "error")
    for finding in ordered[:_SHOWN]:
        complain(describe(finding))
    if len(ordered) > _SHOWN:
        complain(f"…and {len(ordered) - _SHOWN} more. `printkit check` lists them all.")


def report_failure(error: PrintkitError) -> None:
    report_findings(
        error.findings
        if isinstance(error, CheckFailed | MissingFiles)
        else [Finding("error", "", str(error))]
    )
