import os
import shutil
import textwrap
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import printkit
from printkit.cli import main
from printkit.core.errors import InputError

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Run the command line in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*args):
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def write_design(tmp_path):
    """Write a design's folder from its TOML and a mapping of other files to text or bytes."""

    def write(toml, files=None, name="game"):
        folder = tmp_path / name
        for file, content in {"design.toml": textwrap.dedent(toml), **(files or {})}.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return write


CARDS = '[components.cards]\nshape = "rect"\nsize = "poker"\n'


@pytest.fixture
def load(write_design):
    """Load a design of poker cards: `keys` go under the component, and `head` above it."""

    def load(keys="", head="", files=None, **options):
        return printkit.load(write_design(f"{head}\n{CARDS}{keys}\n", files), **options)

    return load


@pytest.fixture
def refusal(load):
    def refusal(*args, **options):
        with pytest.raises(InputError) as caught:
            load(*args, **options)
        return str(caught.value)

    return refusal


@pytest.fixture(autouse=True)
def config(tmp_path, tmp_path_factory, monkeypatch):
    """Profiles and prepared art never go to the real folders of whoever runs the tests."""
    monkeypatch.setenv("PRINTKIT_CONFIG_DIR", str(tmp_path / "config"))
    monkeypatch.setenv("PRINTKIT_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
    return tmp_path / "config"


@pytest.fixture(autouse=True, scope="session")
def _steps_in_this_process():
    """The tests already use every core. Those of the workers turn them on again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("printkit.building.runner.LEAST_STEPS_FOR_WORKERS", 10_000)
        yield


BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


@pytest.fixture(scope="module")
def browser():
    path = os.environ.get("PRINTKIT_BROWSER") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not path:
        reason = "no Chromium or Chrome on PATH: install one, or set PRINTKIT_BROWSER to its program"
        if os.environ.get("PRINTKIT_REQUIRE_BROWSER"):
            pytest.fail(reason)
        pytest.skip(f"a test that needs a browser did not run, as there is {reason}")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
