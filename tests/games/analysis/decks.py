import json

MARKET = """
    format = 1
    [game]
    name = "Market <i>"
    [palette]
    food = "#BE4628"
    craft = "#1E46AA"
    [components.coins]
    shape = "circle"
    size = 18
    count = 7
    [components.cards]
    shape = "rect"
    size = "poker"
    table = "cards.csv"
"""
CARDS = (
    "Title,Card Kind,Cost,Count\nBread,food,1,5\nIce,food,3,4\n"
    'Pot,craft,1,4\n"<b>{{ 7*7 }} & [red]",craft,,7\n'
)


def answer(outcome):
    assert (outcome.code, outcome.err) == (0, "")
    return json.loads(outcome.out)
