"""What printkit reports: errors that stop a command, and findings about a design."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple, Self

Level = Literal["error", "warning"]


class _Statement(NamedTuple):
    level: Level
    where: str
    message: str


class Finding(_Statement):
    """One thing a check found. `where` names the file and the key or row.

    It unpacks and compares as those three. `code` names its kind, as docs/reference/findings.md lists them.
    `key` is the design key that it concerns, if `where` does not say. `pieces` are the places of the
    items that show it.
    """

    code: str = ""
    line: int | None = None
    pieces: tuple[str, ...] = ()
    key: str = ""

    def __new__(
        cls,
        level: Level,
        where: str,
        message: str,
        code: str = "",
        line: int | None = None,
        pieces: Iterable[str] = (),
        key: str = "",
    ) -> Self:
        finding = super().__new__(cls, level, where, message)
        finding.code, finding.line, finding.pieces, finding.key = code, line, tuple(pieces), key
        return finding

    def _asdict(self) -> dict[str, Any]:
        return {**super()._asdict(), "code": self.code, "line": self.line, "pieces": list(self.pieces)}

    def _replace(self, **changes: Any) -> Self:
        return type(self)(**{**self._asdict(), "key": self.key, **changes})

    def __str__(self) -> str:
        return _told(self.where, self.message, self.line)


def _told(where: str, message: str, line: int | None) -> str:
    text = f"{where}: {message}" if where else message
    return f"{text} (line {line})" if line and not re.search(rf", (line|row) {line}\b(?!:)", where) else text


class PrintkitError(Exception):
    """A fault that the user can mend; its text says where, why and how."""

    exit_code = 2


class InputError(PrintkitError):
    """Unreadable input or wrong usage. `line` is where a design's key stands, once that is known."""

    line: int | None = None

    def __init__(self, where: str, message: str) -> None:
        super().__init__(where, message)
        self.where = where
        self.message = message

    def __str__(self) -> str:
        return _told(self.where, self.message, self.line)


class MissingFiles(InputError):
    """Its text names them all. `findings` also holds whatever else was found."""

    findings: tuple[Finding, ...] = ()

    def __str__(self) -> str:
        return "\n".join(str(finding) for finding in self.findings if finding.code == "missing-file")


class CheckFailed(PrintkitError):
    """The design was read, but fails a check."""

    exit_code = 1

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(str(finding) for finding in self.findings if finding.level == "error")


@contextmanager
def faults_at(where: str) -> Iterator[None]:
    """Gives a place to a parser's `ValueError`, which has only a cause and a remedy."""
    try:
        yield
    except ValueError as error:
        raise InputError(where, str(error)) from None


def fail_on_errors(findings: Iterable[Finding]) -> None:
    """Raise `CheckFailed` if any finding is an error."""
    found = tuple(findings)
    fail_on_missing_files(found)
    if any(finding.level == "error" for finding in found):
        raise CheckFailed(found)


def fail_on_missing_files(findings: Sequence[Finding]) -> None:
    """A design that lacks a file cannot be read, which is worse than failing a check."""
    for finding in findings:
        if (finding.level, finding.code) == ("error", "missing-file"):
            error = MissingFiles(finding.where, finding.message)
            error.line, error.findings = finding.line, tuple(findings)
            raise error


def suggest(word: object, choices: Iterable[str], *, listed: int = 12) -> str:
    """A remedy for an unknown name: the nearest choice, or else the choices if they are few."""

    known = sorted(set(choices))
    if close := get_close_matches(str(word).lower()[:100], known, n=1):
        return f'Did you mean "{close[0]}"?'
    if 0 < len(known) <= listed:
        return f"Choose from: {', '.join(known)}."
    return "Check the spelling."


def shorten(value: object, most: int = 60) -> str:
    """A user's value, cut to a length that suits a message."""
    text = " ".join(str(list(value) if isinstance(value, tuple) else value).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def counted(count: int, thing: str, things: str = "") -> str:
    return f"{count:,} {thing if count == 1 else things or thing + 's'}"
