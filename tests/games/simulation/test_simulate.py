import io
import math
import statistics
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pypdf
import pytest
from PIL import Image

from printkit import simulate
from printkit.games.engine import Rate
from printkit.games.simulation.estimates import figure
from tests.games.analysis.decks import answer
from tests.games.bundled import design

# From an independent implementation: (mean, standard error), and the first seats' win shares.
REFERENCE = [
    ("heckmeck", None, 2, "simple", 1500, {"turns": (28.625, 0.004), "bust_rate": (0.31532, 6e-5)}, [0.5144]),
    (
        "heckmeck",
        None,
        4,
        "simple",
        1500,
        {"turns": (35.713, 0.006), "bust_rate": (0.28769, 6e-5)},
        [0.2644, 0.2544],
    ),
    ("heckmeck", None, 2, "optimal,simple", 200, {"turns": (27.435, 0.012)}, [0.7009]),
    (
        "hexged",
        21,
        4,
        "random",
        600,
        {
            "rounds": (24.743, 0.027),
            "discards": (47.5, 0.11),
            "reached_target": (0.2361, 0.003),
            "pile_empty": (0.7616, 0.003),
            "tie": (0.1709, 0.0027),
        },
        [0.3017, 0.2617, 0.234, 0.2026],
    ),
    ("hexged", "blitz", 2, "greedy", 600, {"turns": (19.1982, 0.0048)}, [0.7096]),
    ("hexged", "pyramid", 1, "plain", 3000, {"rows": (2.2084, 0.0009), "placed": (5.1531, 0.0027)}, []),
    ("hexged", "pyramid", 1, "careful", 1500, {"rows": (3.7296, 0.0018), "placed": (10.7111, 0.0078)}, []),
]


@pytest.mark.parametrize(("name", "variant", "players", "bots", "games", "metrics", "wins"), REFERENCE)
def test_figures_match_the_reference(name, variant, players, bots, games, metrics, wins):
    result = simulate(design(name), variant=variant, players=players, bots=bots, games=games)
    for metric, (mean, error) in metrics.items():
        found = result["metrics"][metric]
        assert abs(found["mean"] - mean) < 4 * math.hypot(found["se"], error), metric
    for found, mean in zip(result["wins"], wins, strict=False):
        assert abs(found["mean"] - mean) < 4 * found["se"]
    assert sum(share["mean"] for share in result["wins"]) == pytest.approx(1 if wins else 0)


def test_greedy_clearly_beats_random_from_the_worse_seat():
    assert simulate(design("hexged"), bots="random,greedy", games=30)["wins"][1]["mean"] > 0.8


def test_standard_errors():
    values = [3, 3, 4, 9]
    assert figure({3: 2, 4: 1, 9: 1}) == pytest.approx({"mean": 4.75, "se": statistics.stdev(values) / 2})
    assert figure({Rate(1, 2): 1, Rate(1, 6): 1}) == {"mean": 0.25, "se": 0.125}
    assert figure({7: 1}) == {"mean": 7, "se": None}


@pytest.mark.parametrize(("name", "bots"), [("heckmeck", "optimal,simple"), ("hexged", "random,greedy")])
def test_a_seed_gives_the_same_figures_however_it_is_run(name, bots):
    def play(**how):
        return simulate(design(name), bots=bots, games=12, **{"seed": 5} | how)

    with ThreadPoolExecutor(3) as threads:
        assert play() == play(jobs=2) == play(executor=threads)
        assert threads.submit(int).result() == 0
    assert play()["metrics"] != play(seed=-5)["metrics"]


def test_progress_reaches_every_game():
    seen = []
    simulate(design("heckmeck"), games=5, progress=lambda *count: seen.append(count))
    assert seen == [(done, 5) for done in range(1, 6)]


def test_a_changed_design_plays_differently(run):
    def top_score(*changes):
        result = answer(
            run("simulate", "hexged", "--variant", "blitz", "--players", 9, "--games", 5, "--json", *changes)
        )
        assert len(result["wins"]) == 9
        return result["metrics"]["top_score"]["mean"]

    assert (top_score(), top_score("--set", "rules.target=15")) == (21, 15)


@pytest.mark.parametrize(("name", "variant"), [("heckmeck", None), ("hexged", 21), ("hexged", "blitz")])
def test_the_trace_tells_the_game_that_is_counted(name, variant):
    result = simulate(design(name), variant=variant, players=3, trace=True)
    story = result.pop("trace")
    assert result == simulate(design(name), variant=variant, players=3, games=1)
    word, metric = ("Round", "rounds") if variant == 21 else ("Turn", "turns")
    assert sum(line.startswith(word) for line in story) == result["metrics"][metric]["mean"]
    assert all(
        (str(seat) in story[-1]) == bool(share["mean"]) for seat, share in enumerate(result["wins"], 1)
    )


def test_the_picture_is_written_in_each_format(run, tmp_path):
    for kind in ("png", "svg", "pdf"):
        assert run("simulate", "hexged", "--variant", "pyramid", "--picture", f"end.{kind}").code == 0
    image, page = (
        Image.open(io.BytesIO((tmp_path / "end.png").read_bytes())),
        pypdf.PdfReader(tmp_path / "end.pdf").pages[0],
    )
    width = float(ElementTree.parse(tmp_path / "end.svg").getroot().get("width").removesuffix("mm"))
    assert width == pytest.approx(float(page.mediabox.width) / 72 * 25.4, abs=0.01)
    assert (190, 70, 40) in {colour for _, colour in image.getcolors(1 << 24)}


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ("heckmeck --set components.dice.count=4", 1, "never ends"),
        ("heckmeck --set components.tiles.range=[60,60] --set components.dice.count=12", 1, "had not ended"),
        ("heckmeck --set components.dice.count=50", 2, "limit of 20"),
        ("heckmeck --players 9", 2, "2 to 7 players"),
        ("heckmeck --bots optimall", 2, 'Did you mean "optimal"'),
        ("heckmeck --players 3 --bots simple,simple", 2, "2 bots cannot fill 3 seats"),
        ("heckmeck --games 0", 2, "--games: 0 is too few"),
        ("heckmeck --picture end.gif", 2, ".png, .svg or .pdf"),
        ("heckmeck --report design.toml", 2, ".html"),
        ("heckmeck --set rules.engine=chess", 2, 'no engine "chess"'),
        ("hexged --variant pyramid --players 2", 2, "for 1 player"),
        ("hexged --variant blits", 2, 'Did you mean "blitz"'),
        ("hexged --set components.cards.count=100", 2, "limit of 2,000"),
    ],
)
def test_what_cannot_be_played_is_refused(run, options, code, words):
    outcome = run("simulate", *options.split())
    assert (outcome.code, outcome.out) == (code, "") and words in outcome.err


def test_a_failed_expectation_does_not_stop_a_simulation(run):
    outcome = run("simulate", "hexged", "--bots", "random", "--games", 2, "--set", "components.cards.count=2")
    assert (outcome.code, outcome.err) == (0, "") and "Games that reach the target" in outcome.out
