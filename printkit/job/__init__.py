"""One build's plan: its settings, its stacks of sheets, its folder and its manifest."""
