"""What is being previewed: a design's place, and the options that it is read with."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from printkit.building.reprint import Baseline, find_baseline
from printkit.building.settings import Settings
from printkit.core.errors import CheckFailed, Finding, InputError, MissingFiles, shorten
from printkit.design.model import Design
from printkit.faces.loading import load


class Subject(Struct, frozen=True):
    """The arguments of `printkit preview`. With no `source`, the shelf is shown.

    `flags` are keys of `[print]`. `output` is where `--changed` finds the earlier builds.
    """

    source: str | None
    lang: str | None = None
    players: int | None = None
    overrides: tuple[str, ...] = ()
    flags: dict[str, Any] = {}
    output: str = "output"

    @property
    def pdf_options(self) -> dict[str, Any]:
        """The flags for a build of PDFs, which are all that the page makes."""
        return {**self.flags, "format": "pdf", "preset": None}

    def load(self) -> Design:
        """Read the design; for `--changed`, with the options of the earlier build."""
        assert self.source is not None
        design = load(self.source, players=self.players, overrides=self.overrides)
        baseline = self.baseline(design)
        return baseline.as_built(design) if baseline else design

    def settings(self, design: Design) -> Settings:
        """Raises `InputError` for a wrong flag."""
        baseline = self.baseline(design)
        return Settings(design, self.flags, baseline.build.options if baseline else None)

    def baseline(self, design: Design) -> Baseline | None:
        """What `--changed` compares with, if that is asked for."""
        settings = Settings(design, self.flags)
        if not settings.changed:
            return None
        return find_baseline(Path(self.output, design.name), design, settings, self.lang)


def findings_of(error: Exception) -> list[Finding]:
    """Whatever a half-typed design raises belongs on the page, and must not end the preview."""
    if isinstance(error, CheckFailed | MissingFiles):
        return list(error.findings)
    if isinstance(error, InputError):
        return [Finding("error", error.place, error.message, "unreadable", error.line)]
    cause = f"{type(error).__name__}: {shorten(error, 200)}"
    return [failure(f"printkit failed on this design ({cause}). Undo the last edit.")]


def errors_of(error: Exception) -> list[Finding]:
    """The errors behind an exception, without the warnings that came with them."""
    return [finding for finding in findings_of(error) if finding.level == "error"]


def failure(message: str) -> Finding:
    """An error of the preview's own, which has no place in the design."""
    return Finding("error", "", message, "preview-failed")
