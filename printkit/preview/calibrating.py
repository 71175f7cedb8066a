"""Calibration on the page: the test sheet to download, and the readings that become a printer's profile."""

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from printkit.core.errors import InputError
from printkit.preview.server import post_route
from printkit.preview.shelf import Shelf
from printkit.preview.words import page_language, page_phrases
from printkit.sheets import calibration
from printkit.sheets.options import Flip, parse_paper
from printkit.sheets.printers import profile_name

# The form's field for each flag of `printkit calibrate`.
_FIELDS = {"--save": "name", "--across": "across", "--down": "down", "--gauges": "gauges"}


class Readings(Struct, forbid_unknown_fields=True):
    """The form, as it was typed. `words` is the page's language."""

    name: str
    flip: Flip
    across: str
    down: str
    gauges: list[str]
    words: str = ""


class CalibrationRoutes:
    """Profiles are the ones that `printkit calibrate` saves, so the command line can use them too."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf

    def routes(self) -> list[BaseRoute]:
        return [Route("/calibration.pdf", _test_sheet), post_route("/calibrate", Readings, self._save)]

    def _save(self, readings: Readings) -> object:
        """Save the profile and choose it, or name the `field` that is wrong."""
        gauges = None
        if any(reading.strip() for reading in readings.gauges):
            gauges = ",".join(_with_point(reading) for reading in readings.gauges)
        across = _with_point(readings.across)
        down = _with_point(readings.down)
        try:
            calibration.save_readings(readings.name, readings.flip, across, down, gauges, printer=None)
        except InputError as error:
            say = page_phrases(readings.words)
            if error.where in _FIELDS:
                field = _FIELDS[error.where]
                return {"field": field, "message": say(f"wrong_{field}")}
            return {"field": "name", "message": f"{say('not_saved')} {say.isolated(str(error))}"}
        self._shelf.use_printer(profile_name(readings.name))
        return {}


def _test_sheet(request: Request) -> Response:
    query = request.query_params
    # A profile serves any paper, so the sheet comes in the two common sizes only.
    paper = parse_paper("letter" if query.get("paper") in ("Letter", "Legal") else "a4")
    flip: Flip = "short" if query.get("flip") == "short" else "long"
    pdf = calibration.sheet_pdf(paper, flip, page_language(query.get("words", "")))
    headers = {"Content-Disposition": 'attachment; filename="calibration.pdf"'}
    return Response(pdf, headers=headers, media_type="application/pdf")


def _with_point(number: str) -> str:
    """Each field holds one number, so a comma, or Persian's slash, can only be its decimal sign."""
    for sign in ",،٫/":
        number = number.replace(sign, ".")
    return number.strip()
