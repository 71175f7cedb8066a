"""What the tables of a TOML file are declared with. Values are still raw: any may be a template."""

from collections.abc import Iterable

from msgspec import Meta, Struct

Length = float | str
Number = float | str
Flag = bool | str
Text = str | float | dict[str, str]
Lengths = list[Length] | str


class Keys(Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """A TOML table whose keys are all known."""


def about(description: str, choices: Iterable[str] = (), suggestions: Iterable[str] = ()) -> Meta:
    """A key's help in an editor. It takes only `choices`, or a template; or `suggestions` among others."""
    offered = {"choices": list(choices), "suggestions": list(suggestions)}
    return Meta(
        description=description, extra_json_schema={key: words for key, words in offered.items() if words}
    )
