"""Someone else's print-and-play, as a PDF or a folder of pictures → an ordinary design."""
