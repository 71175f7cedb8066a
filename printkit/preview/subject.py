"""What is being previewed: a design's place, and the options that it is read with."""

from msgspec import Struct

from printkit.design.model import Design
from printkit.errors import CheckFailed, Finding, InputError, shorten
from printkit.loading.loader import load


class Subject(Struct, frozen=True):
    source: str
    lang: str | None = None
    players: int | None = None
    overrides: tuple[str, ...] = ()
    paper: str | None = None

    def load(self) -> Design:
        return load(self.source, players=self.players, overrides=self.overrides)


def findings_of(error: Exception) -> list[Finding]:
    """Whatever a half-typed design raises belongs on the page, and must not end the preview."""
    if isinstance(error, CheckFailed):
        return list(error.findings)
    if isinstance(error, InputError):
        return [Finding("error", error.where, error.message)]
    cause = f"{type(error).__name__}: {shorten(error, 200)}"
    return [Finding("error", "", f"printkit failed on this design ({cause}). Undo the last edit.")]
