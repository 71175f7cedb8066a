"""The table, where people play a design in the browser with its printed faces.

Start with `room.py`, which holds the game and says what each screen may see. `routes.py` serves it, to this
computer and to the seats' links, and `running.py` is `play --web`. The page is in `templates/table/`.
"""
