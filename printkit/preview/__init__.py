"""Shows a design live in the browser, and draws only what is on screen.

Start with `running.py`, which starts the server and watches for edits. `session.py` holds what the page
shows.
"""
