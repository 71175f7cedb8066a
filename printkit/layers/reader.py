"""A layer's keys, worked out for one piece."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

from printkit.design.components import Component
from printkit.design.schema import LayerTable
from printkit.errors import Finding, InputError
from printkit.language.catalogues import in_language
from printkit.layers.assets import Assets
from printkit.scene import Stroke
from printkit.shapes.outline import outline_of
from printkit.templating.templates import Scope, evaluate, expression, names_in
from printkit.values import units
from printkit.values.colors import BLACK, Color

T = TypeVar("T")
_DEFAULT_STROKE = 0.25
_FINEST_DASH = 0.1


class LayerReader:
    """`scope` and `row` change from piece to piece; a key without a template is parsed only once."""

    def __init__(self, assets: Assets, component: Component, layer: LayerTable, where: str) -> None:
        self.assets = assets
        self.shape = component.shape
        self.outline = outline_of(component.shape)
        self.where = where
        self.scope: Scope = assets.scope
        self.row = ""
        self.raw: dict[str, Any] = {}
        # The names in each key's templates.
        self.names: dict[str, frozenset[str]] = {}
        self._component = component
        self._parsed: dict[str, Any] = {}
        for key, written in layer.items():
            if key not in ("type", "allow"):
                try:
                    self.raw[key] = value = in_language(written, assets.lang)
                    is_expression = key in ("when", "each") and isinstance(value, str)
                    self.names[key] = expression(value).names if is_expression else names_in(value)
                except ValueError as error:
                    raise InputError(f"{where}.{key}", str(error)) from None

    @overload
    def get(self, key: str, parse: Callable[[Any], T]) -> T | None: ...
    @overload
    def get(self, key: str, parse: Callable[[Any], T], default: T) -> T: ...
    def get(self, key: str, parse: Callable[[Any], T], default: T | None = None) -> T | None:
        """A key that is absent, or whose template gives nothing (an empty cell), has the default."""
        if key not in self.raw:
            return default
        if key not in self._parsed:
            try:
                value = evaluate(self.raw[key], self.scope)
                parsed = None if value is None or (isinstance(value, str) and not value) else parse(value)
            except ValueError as error:
                raise self.fault(key, error) from None
            if self.names[key]:
                return default if parsed is None else parsed
            self._parsed[key] = parsed
        return default if self._parsed[key] is None else self._parsed[key]

    def fault(self, key: str, cause: object) -> InputError:
        where = f"{self.where}.{key}" if key else self.where
        return InputError(self._for_row(where) if self.names.get(key) else where, str(cause))

    def fail_check(self, message: str, code: str) -> None:
        self.assets.note(Finding("error", self._for_row(self.where), message, code))

    def _for_row(self, where: str) -> str:
        return where if self.row == self._component.where else f"{self._row_name()}: {where}"

    def _row_name(self) -> str:
        return self.row.removeprefix(f"{self.assets.design.file}, ")

    def color(self, key: str) -> Color | None:
        return self.get(key, self._color_or_none)

    def _color_or_none(self, value: object) -> Color | None:
        return None if value in ("none", "transparent") else self.assets.color(value)

    def stroke(self, *, implied: bool = False) -> Stroke | None:
        """A shape with neither fill nor stroke would be invisible, so then a black line is `implied`."""
        color = self.color("stroke")
        if "stroke" not in self.raw and (implied or "stroke_width" in self.raw):
            color = BLACK
        width = self.get("stroke_width", units.distance, _DEFAULT_STROKE)
        return Stroke(color, width, dash=self.get("dash", _dashes, ())) if color and width else None


def _dashes(value: Any) -> tuple[float, ...]:
    dashes = tuple(map(units.positive_length, value if isinstance(value, tuple) else str(value).split(",")))
    if min(dashes, default=_FINEST_DASH) < _FINEST_DASH:
        raise ValueError(f"no printer shows a dash or gap below {_FINEST_DASH} mm. Make it longer.")
    return dashes
