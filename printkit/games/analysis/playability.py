"""Can the game be played? This part only reasons, so that every build can afford it."""

from collections.abc import Callable, Iterable

from printkit.core.errors import CheckFailed, Finding, InputError
from printkit.design.model import Design
from printkit.games.engine import Game
from printkit.games.registry import engine_of


def reasoned_findings(design: Design) -> list[Finding]:
    """What stops the main game at `design.players` is an error; what stops a variant is a warning."""
    if not design.rules.get("engine"):
        return []
    return variant_findings(design, lambda game: game.findings())


def variant_findings(design: Design, judge: Callable[[Game], list[Finding]]) -> list[Finding]:
    """What `judge` finds in each variant, with nothing said twice."""
    try:
        variants = engine_of(design).variants
    except InputError as error:
        return [unreadable(error)]
    if not variants:
        return []
    (_, main), *others = variants.items()
    findings = judged(main, design, judge)
    if all(finding.level != "error" for finding in findings):
        for name, variant in others:
            findings += as_warnings(judged(variant, design, judge), f"in {name}", findings)
    return findings


def judged(variant: type[Game], design: Design, judge: Callable[[Game], list[Finding]]) -> list[Finding]:
    """What `judge` finds in one variant. A design that the engine cannot read is a finding too."""
    try:
        return judge(variant(variant.seated(design)))
    except InputError as error:
        return [unreadable(error)]
    except CheckFailed as failure:
        return list(failure.findings)


def unreadable(error: InputError) -> Finding:
    """An engine's refusal of a design, as a finding."""
    return Finding("error", error.place, error.message, "engine-cannot-read")


def as_warnings(findings: Iterable[Finding], case: str, known: list[Finding]) -> list[Finding]:
    """Findings about another way to play, for the keys that have none yet."""
    places = {finding.where for finding in known}
    return [
        finding.replace(level="warning", message=f"{case}, {finding.message}")
        for finding in findings
        if finding.where not in places
    ]
