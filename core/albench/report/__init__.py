"""What a user sees: the terminal's text, the page, figures and files.

A study's ``Summary`` is first turned into content, which is then shown in any medium:

- content: ``headlines``, ``captions``, tables (``sheets``, ``overview``) and ``charts``
- media: ``terminal``, ``page`` (with ``svg``), ``plotting`` (Matplotlib) and ``markup``

``layout`` decides how a chart looks in all of them. ``folder`` writes the files.
"""
