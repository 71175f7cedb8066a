"""Makes an ordinary design from someone else's print-and-play.

Start with `from_pdf.py` for a PDF of card sheets, or `from_pictures.py` for a folder of pictures.
"""
