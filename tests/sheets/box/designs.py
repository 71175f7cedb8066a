"""Small designs for the tests of the box and the guide."""


def game(components, head="", languages=("en",)):
    return f"""
[game]
name = "Orchard"
players = [2, 4]
languages = {list(languages)}
{head}
{components}
"""


def component(name="cards", shape="rect", size='"poker"', count=20, more=""):
    return f"""
[components.{name}]
shape = "{shape}"
size = {size}
count = {count}
front = [{{ type = "fill", fill = "#BE4628" }}]
{more}
"""


BACK = 'back = [{ type = "fill", fill = "#1E46AA" }]'
FLOWER = 'cells = [[0, 0], [0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]]\nstock = "board"'
DICE = component("dice", "die", 16, 8, "faces = [1, 2, 3, 4, 5, 6]")
TERRITORY = (
    component("cards", "hex", 45, 120)
    + component("parts", "polyhex", 46, 17, FLOWER)
    + component("stones", "hex", 13, 105, 'stock = "board"')
)
