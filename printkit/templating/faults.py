"""Whatever goes wrong in a template → a cause, a remedy and a line."""

import re
from collections.abc import Callable, Iterable

import jinja2
from jinja2.exceptions import SecurityError

from printkit.errors import PrintkitError, shorten, suggest


class TemplateFault(ValueError):
    """A fault in a template, with its line if that is known."""

    def __init__(self, message: str, line: int | None) -> None:
        super().__init__(message)
        self.line = line


def undefined(name: str, known: Iterable[str]) -> str:
    return f'"{name}" is not defined. {suggest(name, known)}'


def explained(error: Exception, known: Iterable[str]) -> Exception:
    """What to raise in place of `error`. `known` are the names that the template could read."""
    if isinstance(error, TemplateFault | PrintkitError):
        return error
    if not isinstance(error, jinja2.TemplateSyntaxError):
        return TemplateFault(_explain(error, known), _line_of(error))
    cause = str(error.message).rstrip(".")
    remedy = "Check its brackets and quotes."
    if found := re.fullmatch(r"expected token 'end of print statement', got '(=|\w+)'", cause):
        cause = f'"{found[1]}" is not expected there'
        remedy = "Compare with ==." if found[1] == "=" else "A column Card Name is written card_name."
    return TemplateFault(f"the template cannot be read: {cause}. {remedy}", error.lineno)


def _explain(error: Exception, known: Iterable[str]) -> str:
    text = str(error)
    if found := re.fullmatch("'(.*)' is undefined", text):
        message = undefined(found[1], known)
        return message if "Did you mean" in message else f"{message} If it is a word, quote it: '{found[1]}'."
    if isinstance(error, SecurityError):
        return (
            f"templates may not do this ({shorten(text, 90).rstrip('.')}). Use fields, operators and filters."
        )
    if isinstance(error, RecursionError):
        return "the template nests or calls itself too deeply. Simplify it."
    if isinstance(error, ZeroDivisionError):
        return "the template divides by zero. Guard the division with `if`."
    if isinstance(error, ValueError | jinja2.UndefinedError) and text.endswith((".", "?")):
        return text
    return f"the template failed: {shorten(text, 120)}. Check that each value is of the kind it expects."


def _line_of(error: Exception) -> int | None:
    line, trace = None, error.__traceback__
    while trace:
        if compiled := trace.tb_frame.f_globals.get("__jinja_template__"):
            find: Callable[[int], int] = compiled.get_corresponding_lineno
            line = find(trace.tb_lineno)
        trace = trace.tb_next
    return line
