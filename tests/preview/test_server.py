import base64
import io
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from xml.etree import ElementTree

import psutil
import pytest
from PIL import Image
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Route

from printkit.core import limits
from printkit.preview import server
from tests.preview.serving import DESIGN, Client, save, table


def test_it_listens_on_this_computer_only():
    with server.Server(0) as running:
        listening = [each.laddr for each in psutil.Process().net_connections() if each.status == "LISTEN"]
    assert [address.ip for address in listening if address.port == running.port] == ["127.0.0.1"]


def test_a_shared_address_has_the_shared_routes_alone_behind_their_own_guard():
    def guard(app):
        async def guarded(scope, receive, send):
            is_seat = scope["path_params"]["key"] == "secret"
            await (app if is_seat else PlainTextResponse("", 403))(scope, receive, send)

        return guarded

    routes = [Route("/hello", lambda request: PlainTextResponse("hello"))]
    with server.Server(0) as running:
        running.add_local(routes)
        running.add_shared("/seat/{key}", routes, Middleware(guard))
        running.start()
        local, shared = Client(running.url), Client(f"http://127.0.0.1:{running.share('127.0.0.1')}/")
        paths = ("/hello", "/seat/secret/hello", "/seat/guess/hello")
        assert [local.get(path)[0] for path in paths] == [200, 200, 403]
        assert [shared.get(path)[0] for path in paths] == [404, 200, 403]
        assert shared.get(paths[1], {"Host": "den.example"})[1]["X-Frame-Options"] == "DENY"


def test_an_oversized_request_is_refused(serve, orchard):
    assert serve(orchard).post("/make", {}, {"Content-Length": str(limits.REQUEST_BYTES + 1)})[0] == 413


def test_only_requests_addressed_to_localhost_are_answered(serve, orchard):
    client = serve(orchard)
    for host in ("localhost", f"LOCALHOST:{client.port}", f"127.0.0.1:{client.port}", "localhost:9000"):
        assert client.get("/", {"Host": host})[0] == 200
    for host in ("shop.example", f"localhost.shop.example:{client.port}", "127.0.0.1.example", ""):
        for path in ("/", "/review", "/events", "/galleries?tab=pieces"):
            status, _, body = client.get(path, {"Host": host})
            assert (status, "Orchard" in body) == (403, False)
    assert client.get("/review", {"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert client.get("/", {"Sec-Fetch-Site": "cross-site"})[0] == 200


def test_nothing_but_its_own_output_is_served(serve, orchard):
    client = serve(orchard)
    for path in (
        "/design.toml",
        "/cards.csv",
        "/../starter/design.toml",
        "/%2e%2e/starter/design.toml",
        "/pictures/../cards.csv",
        f"/pictures/{orchard.as_posix()}/cards.csv",
        "/galleries?tab=other",
        "/tiles?tab=pieces&name=cards&places=-1",
    ):
        assert client.get(path)[0] == 404
    assert client.tiles(3, 999)["tiles"] == client.tiles(0, name="other")["tiles"] == {}


def test_every_answer_forbids_outside_resources(serve, orchard):
    client = serve(orchard)
    for path in ("/", "/missing", client.tiles(0)["tiles"]["0"]["pictures"][0]["src"]):
        policy = client.get(path)[1]["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert {word for rule in policy.split(";") for word in rule.split()[1:]} == {
            "'none'",
            "'self'",
            "data:",
        }


def test_an_edit_renames_only_the_picture_that_it_changes(serve, orchard):
    client = serve(orchard)

    def pictures():
        return [each["src"] for tile in client.tiles(0, 1, 2)["tiles"].values() for each in tile["pictures"]]

    before = pictures()
    save(orchard / "cards.csv", table(row2="Apple 2,سیب,#00FF00"))
    client.until(lambda state: state["version"] > 1)
    assert [old == new for old, new in zip(before, pictures(), strict=True)] == [1, 1, 0, 1, 1, 1]
    assert "#00FF00" in client.picture(1)


def test_edited_art_is_read_again(serve, write_design):
    art = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="9" fill="{}"/></svg>'.format
    toml = '[components.cards]\nshape = "hex"\nsize = 40\nfront = [{ type = "image", file = "art/dot.svg" }]'
    folder = write_design(toml, {"art/dot.svg": art("#123456")})
    client = serve(folder)
    assert "#123456" in client.picture()
    save(folder / "art/dot.svg", art("#654321"))
    client.until(lambda state: state["version"] > 1)
    assert "#654321" in client.picture()


@pytest.mark.parametrize(("mode", "kind"), [("RGB", "JPEG"), ("RGB", "PNG"), ("RGBA", "PNG")])
def test_a_photograph_is_sent_at_a_size_for_the_screen(serve, write_design, mode, kind):
    file, colour = io.BytesIO(), (200, 100, 0, 128)[: len(mode)]
    Image.new(mode, (2048, 1200), colour).save(file, kind)
    toml = '[components.cards]\nshape = "hex"\nsize = 40\nfront = [{ type = "image", file = "photo" }]'
    svg = serve(write_design(toml, {"photo": file.getvalue()})).picture()
    sent = Image.open(io.BytesIO(base64.b64decode(re.search('base64,(.*?)"', svg)[1])))
    assert (sent.size, sent.getpixel((9, 9))) == ((1024, 600), pytest.approx(colour, abs=3))


def test_a_folder_that_is_replaced_whole_is_still_followed(serve, orchard, write_design):
    client = serve(orchard)
    other = write_design(DESIGN.replace("Orchard", "Grove"), {"cards.csv": table()}, name="other")
    shutil.rmtree(orchard)
    other.rename(orchard)
    client.until(lambda state: state["title"] == "Grove")
    save(orchard / "design.toml", DESIGN.replace("Orchard", "Copse"))
    assert client.until(lambda state: state["title"] == "Copse")["errors"] == []


def test_a_row_that_cannot_be_drawn_leaves_the_others(serve, write_design):
    client = serve(write_design(DESIGN, {"cards.csv": table(row2="Pear,گلابی,gren")}))
    answer = client.tiles(0, 1, 2)
    assert list(answer["tiles"]) == ["0", "2"]
    assert answer["errors"][0]["where"].startswith("cards.csv, row 3")
    assert 'Did you mean "green"?' in answer["errors"][0]["message"]


@pytest.mark.reviewed
def test_options_reach_the_pictures_and_the_findings(serve, orchard):
    changes = ("components.cards.count={{ players }}", "components.cards.size=[50, 70]")
    client = serve(orchard, lang="fa", players=3, overrides=changes, flags={"paper": "a5", "skip": 5})
    assert client.until(lambda state: state["reviewed"])["languages"] == [["fa", "فارسی"]]
    assert client.json("/galleries", tab="pieces")["galleries"][0]["note"] == "9 pieces · 50 × 70 mm"
    review = client.json("/review")
    assert review["statistics"]["fa"][0]["note"] == "Pieces: 9. Distinct: 3."
    assert "a sheet has 4 places, so --skip 5" in review["findings"][0]["message"]
    assert client.json("/galleries", tab="sheets")["errors"][0]["message"] == review["findings"][0]["message"]


def test_a_sheet_is_the_one_that_build_writes(serve, run, orchard, tmp_path):
    assert run("build", orchard, "--format", "svg", "--paper", "letter").code == 0
    client = serve(orchard, flags={"paper": "letter"})
    for side in (0, 1):
        built = ElementTree.parse(tmp_path / f"output/game/svg/cards-0{side + 1}.svg").getroot()
        shown = ElementTree.fromstring(client.picture(0, side, tab="sheets", name="cards.pdf"))
        drawn = [[each.attrib for each in root.iter() if each.attrib] for root in (built, shown)]
        assert drawn[0] == drawn[1]


def test_dice_show_six_faces_and_numbered_copies_show_apart(serve, write_design):
    client = serve(
        write_design("""
        [components.dice]
        shape = "die"
        size = 16
        count = 2
        front = [{ type = "text", text = "{{ face }}" }]
        [components.cards]
        shape = "circle"
        size = 30
        count = 2
        front = [{ type = "text", text = "{{ copy }}" }]
        """)
    )
    (die,) = client.tiles(0, 1, name="dice")["tiles"].values()
    assert (die["caption"], len({picture["src"] for picture in die["pictures"]})) == ("#1 × 2", 6)
    assert [tile["caption"] for tile in client.tiles(0, 1)["tiles"].values()] == ["#1, copy 1", "#1, copy 2"]
    sheets = client.json("/galleries", tab="sheets")["galleries"]
    assert [gallery["name"] for gallery in sheets] == ["dice.pdf", "dice-nets.pdf", "cards.pdf", "box.pdf"]


def test_a_busy_port_is_named_or_if_not_asked_for_avoided(run, serve, orchard, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, _, err = run("preview", orchard, "--port", port)
        assert (code, err.startswith(f"error: --port {port}: another program is using this port")) == (
            2,
            True,
        )
        monkeypatch.setattr(server, "_USUAL_PORT", port)
        assert serve(orchard, port=None).port != port


@pytest.mark.parametrize(
    "flag",
    ["--lang de", "--paper b9", "--players 9", "--set x", "--duplex up", "--only cards:9", "--changed"],
)
def test_a_wrong_flag_stops_the_command(run, orchard, flag):
    code, out, err = run("preview", orchard, "--port", 0, *flag.split())
    assert (code, out, err.startswith(f"error: {flag.split()[0]}")) == (2, "", True)


def test_a_flag_that_suits_no_bundled_game_stops_the_command(run):
    code, out, err = run("preview", "--port", 0, "--players", 99)
    assert (code, out, err.startswith("error: --players")) == (2, "", True)


def test_a_design_that_is_not_there_stops_the_command(run):
    code, _, err = run("preview", "nowhere")
    assert (code, "no such folder" in err) == (2, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl-C to one process")
def test_the_command_prints_its_address_and_ends_quietly_on_ctrl_c(orchard):
    # Whatever a shared design's folder holds is data, even where the preview is started in it.
    (orchard / "json.py").write_text("raise SystemExit")
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "printkit", "preview", ".", "--port", "0"],
        cwd=orchard,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would hand down an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            url = process.stdout.readline().strip()
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+/", url)
            Client(url).until(lambda state: state["reviewed"])
            assert Client(url).json("/review")["findings"] == []
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 0


@pytest.mark.reviewed
def test_the_box_is_among_the_sheets_or_its_absence_among_the_findings(serve, run, orchard, tmp_path):
    assert run("build", orchard, "--format", "svg").code == 0
    built = ElementTree.parse(tmp_path / "output/game/svg/box-01.svg").getroot()
    shown = ElementTree.fromstring(serve(orchard).picture(tab="sheets", name="box.pdf"))
    assert {each.get("d") for each in shown.iter()} == {each.get("d") for each in built.iter()}
    client = serve(orchard, overrides=("components.cards.size=[190, 270]",))
    client.until(lambda state: state["reviewed"])
    assert [finding["where"] for finding in client.json("/review")["findings"]] == ["box.pdf"]
