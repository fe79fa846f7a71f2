"""Campaigns that try to break the card's promises. docs/reference/security.md reports on them.

Each is a module with `run(whole, seed)`, and perhaps `suite` and `chip`. It returns its figures,
or raises AssertionError for what it finds. The tests run each one with `whole` false.
"""

Figures = dict[str, int | str]
