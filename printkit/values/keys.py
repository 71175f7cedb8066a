"""What the tables of a TOML file are declared with. Values are still raw: any may be a template."""

from msgspec import Struct

Length = float | str
Number = float | str
Flag = bool | str
Text = str | float | dict[str, str]
Lengths = list[Length] | str


class Keys(Struct, forbid_unknown_fields=True, frozen=True, kw_only=True):
    """A TOML table whose keys are all known."""
