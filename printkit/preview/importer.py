"""Importing on the page: the routes that take dropped files to a design on the shelf.

The page holds the plan while a person corrects it. Only the last step writes outside a temporary folder.
"""

import os
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from platformdirs import user_documents_path
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from printkit.building.starter import refuse_if_used
from printkit.core import limits
from printkit.core.errors import InputError, PrintkitError, shorten
from printkit.importing.messages import ImportFinding, ImportRefused
from printkit.importing.places import Options, Plan
from printkit.language.phrases import Phrases
from printkit.preview import uploads
from printkit.preview.server import CACHE_FOREVER, found, json_response, post_route
from printkit.preview.shelf import Shelf
from printkit.preview.uploads import Upload, UploadRefused, check_size, safe_name
from printkit.preview.words import page_language, page_phrases, spoken_languages

_UPLOADS_KEPT = 4
_PAGE_PIXELS = {"small": 240, "large": 1600, "huge": 3200}
_LONGEST_FOLDER_NAME = 60


class ImportRequest(Struct, forbid_unknown_fields=True, kw_only=True):
    """`upload` is the key that `/import/start` gave, and `words` is the page's language."""

    upload: str = ""
    words: str = ""


class StartRequest(ImportRequest):
    """What is about to be sent, so that too much is refused before it is."""

    files: int
    size: int


class FindRequest(ImportRequest):
    """What the person has typed, in place of what would be found."""

    options: Options = Options()


class BacksRequest(ImportRequest):
    """`mode` is one of the choices of `--backs`."""

    plan: Plan
    mode: str


class KeepRequest(ImportRequest):
    """A spreadsheet has no `plan`."""

    folder: str
    plan: Plan | None = None


R = TypeVar("R", bound=ImportRequest)


class ImportRoutes:
    """A step that fails answers with a `refusal`, in the page's language."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._uploads: dict[str, Upload] = {}

    def routes(self) -> list[BaseRoute]:
        return [
            _step("/import/start", StartRequest, self._start),
            # `Upload` holds the files of one drop to the limit together.
            Route("/import/file", self._file, methods=["POST"], max_body_size=limits.UPLOAD_BYTES),
            _step("/import/find", FindRequest, self._find),
            _step("/import/backs", BacksRequest, self._backs),
            _step("/import/keep", KeepRequest, self._keep),
            _step("/import/cancel", ImportRequest, self._cancel),
            Route("/import/progress", self._progress),
            Route("/import/{upload}/{page:int}-{size}.png", self._page),
        ]

    def close(self) -> None:
        for key in list(self._uploads):
            self._discard(key)

    def _upload(self, key: str) -> Upload:
        if key not in self._uploads:
            raise UploadRefused("expired")
        return self._uploads[key]

    def _discard(self, key: str) -> None:
        upload = self._uploads.pop(key, None)
        if upload:
            upload.close()

    def _start(self, body: StartRequest) -> object:
        check_size(body.files, body.size)
        key = secrets.token_urlsafe(16)
        self._uploads[key] = Upload()
        for old_key in list(self._uploads)[:-_UPLOADS_KEPT]:
            self._discard(old_key)
        return {"upload": key}

    async def _file(self, request: Request) -> Response:
        query = request.query_params
        key = query.get("upload", "")
        name = query.get("name", "")
        try:
            await self._upload(key).receive(name, request.stream())
        except BaseException as error:
            # A file that is cut short must never be imported.
            await run_in_threadpool(self._discard, key)
            if isinstance(error, FileExistsError):
                error = ImportRefused(name, "same-name", {"name": name})
            elif not isinstance(error, UploadRefused | OSError):
                raise
            return json_response({"refusal": _refusal(error, query.get("words", ""))})
        return json_response({})

    def _find(self, body: FindRequest) -> object:
        upload = self._upload(body.upload)
        table = upload.table()
        if table:
            try:
                upload.run(uploads.write_table_design, table, Path(secrets.token_hex(4)))
            except InputError as error:
                detail = str(error).replace(f"{table.parent}{os.sep}", "")
                return {"refusal": _worded("bad-table", {"file": table.name, "cause": detail}, body.words)}
            return {"table": table.name, "folder": self._free_folder(table.stem)}
        plan, findings = upload.run(uploads.find_places, body.options)
        if len({page.file for page in plan.pages if "/" not in page.file}) > 2:
            # The name of the first of many loose files is a card's, and not the game's.
            plan = msgspec.structs.replace(plan, title=page_phrases(body.words)("my_game"))
        return {
            "plan": msgspec.to_builtins(plan),
            "findings": _worded_findings(findings),
            "folder": self._free_folder(plan.title),
        }

    def _backs(self, body: BacksRequest) -> object:
        plan = self._upload(body.upload).run(uploads.pair_backs, body.plan, body.mode)
        return {"plan": msgspec.to_builtins(plan)}

    def _keep(self, body: KeepRequest) -> object:
        upload = self._upload(body.upload)
        # File managers put quotes round a path that they copy.
        typed = body.folder.strip().strip('"')
        if not typed or not typed.isprintable():
            raise UploadRefused("no-folder")
        folder = (self._home() / os.path.expanduser(typed)).resolve()  # noqa: PTH111 (it never raises)
        findings: list[ImportFinding] = []
        if body.plan:
            plan = msgspec.structs.replace(body.plan, language=page_language(body.words).code)
            findings = upload.write(uploads.write_cut_design, plan, folder)
        else:
            try:
                refuse_if_used(folder)
            except InputError:
                raise UploadRefused("folder-in-use") from None
            upload.write(uploads.write_table_design, found(upload.table()), folder)
        self._discard(body.upload)
        game = self._shelf.add(folder)
        return {"game": game, "folder": str(folder), "findings": _worded_findings(findings)}

    def _cancel(self, body: ImportRequest) -> object:
        self._discard(body.upload)
        return {}

    def _progress(self, request: Request) -> Response:
        upload = found(self._uploads.get(request.query_params.get("upload", "")))
        return json_response(upload.progress())

    def _page(self, request: Request) -> Response:
        upload = found(self._uploads.get(request.path_params["upload"]))
        pixels = found(_PAGE_PIXELS.get(request.path_params["size"]))
        try:
            png = upload.run(uploads.page_png, request.path_params["page"], pixels)
        except (PrintkitError, CancelledError):
            png = None
        return Response(found(png), headers=CACHE_FOREVER, media_type="image/png")

    def _home(self) -> Path:
        """Where a new design goes unless the person says otherwise: beside the last one."""
        designs = self._shelf.preferences.designs
        return Path(designs[0]).parent if designs else user_documents_path() / "printkit"

    def _free_folder(self, title: str) -> str:
        name = safe_name(title[:_LONGEST_FOLDER_NAME])
        folder = self._home() / name
        number = 1
        while os.path.lexists(folder):
            number += 1
            folder = folder.with_name(f"{name}-{number}")
        return str(folder)


def _step(path: str, body_type: type[R], act: Callable[[R], object]) -> Route:
    return post_route(path, body_type, partial(_or_refusal, act))


def _or_refusal(act: Callable[[R], object], body: R) -> object:
    try:
        return act(body)
    except Exception as error:
        return {"refusal": _refusal(error, body.words)}


def _refusal(error: BaseException, words: str) -> dict[str, Any]:
    if isinstance(error, UploadRefused):
        values = {"megabytes": limits.UPLOAD_BYTES // 1_000_000, "files": limits.UPLOAD_FILES}
        return _worded(error.args[0], values, words)
    if isinstance(error, ImportRefused):
        return _worded(error.code, {"file": Path(error.where).name, **error.values}, words)
    if isinstance(error, InputError | OSError):
        return _worded("not-written", {"cause": str(error)}, words)
    return _worded("failed", {"cause": shorten(error, 200)}, words)


def _worded_findings(findings: list[ImportFinding]) -> list[dict[str, Any]]:
    """In each of the page's languages, since they stay on it while the person may switch."""
    worded = []
    for finding in findings:
        texts = {code: _worded(finding.code, finding.values, code) for code in spoken_languages()}
        worded.append(
            {"code": finding.code, "texts": texts, "pages": finding.pages, "values": finding.values}
        )
    return worded


def _worded(code: str, values: Mapping[str, object], words: str) -> dict[str, Any]:
    """The `message` in the page's language. A `detail` comes from deeper down, and is in English."""
    language = page_language(words)
    say = Phrases(language, "importing")
    shown = dict(values)
    for key in shown.keys() & {"file", "other", "name"}:
        shown[key] = say.isolated(str(shown[key]))
    if "pages" in shown:
        shown["pages"] = str(shown["pages"]).translate(str.maketrans("0123456789", language.digits))
    detail = "" if code == "folder-in-use" else values.get("cause", "")
    return {"code": code, "message": say(code, **shown), "detail": detail}
