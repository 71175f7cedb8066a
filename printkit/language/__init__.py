"""Languages and translations: what each language needs, and how a design's texts are translated.

Start with `catalogues.py`, which describes a language, and `phrases.py`, for printkit's own phrases.
`translations.py` gives an item's fields in each language, and `po_file.py` describes a translator's file.
"""
