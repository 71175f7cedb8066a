import io

import pytest
from PIL import Image

import printkit


def png(color, size=(750, 1050), dark=None):
    """One colour, and black in the box `dark`."""
    image, file = Image.new("RGBA", size, color), io.BytesIO()
    if dark:
        image.paste("black", dark)
    image.save(file, "PNG")
    return file.getvalue()


def svg(body):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 63 88">{body}</svg>'


@pytest.fixture(scope="session")
def art():
    return {
        "art/teal.png": png("teal"),
        "art/white.png": png("white"),
        "art/night.png": png("white", dark=(0, 0, 750, 300)),
        "art/banner.png": png((0, 0, 0, 0), dark=(0, 0, 750, 300)),
        "art/night.svg": svg('<path d="M0 0H63V25H0z"/>'),
        "art/frame.svg": svg('<path d="M2 2H61V86H2zM6 6V82H57V6z" fill="brown"/>'),
    }


@pytest.fixture
def found(load, art):
    """The findings of `check` for poker cards with these front layers."""

    def found(*layers, keys="", head="", table="title,kind\nFox,Beast\nHen,Bird\n"):
        front = ",\n".join(f"{{ {layer} }}" for layer in layers)
        keys = f'table = "cards.csv"\n{keys}\nfront = [\n{front}]'
        return printkit.check(load(keys, f"{head}\n[print]\nbox = false", art | {"cards.csv": table}))[
            "findings"
        ]

    return found


@pytest.fixture
def codes(found):
    return lambda *layers, **options: [finding["code"] for finding in found(*layers, **options)]
