"""`pack/`: a build's sheets gathered into one PDF for each kind of paper, and a zip to hand on."""
