"""Languages and translations: what each language needs, and how texts are translated.

Start with `catalogues.py`, which describes a language, and `phrases.py`, for printkit's own phrases. Every
other translation goes through `lookup.py`. `sentences.py` turns a template into messages for a translator,
and `po_file.py` describes the file that holds them.
"""
