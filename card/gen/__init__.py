"""Turns manifests and formulas into an image. It needs Python and `ziglang`, and nothing else.

The modules of this folder that read manifests and build import each other relatively, so that a
program can load them under a name of its own. Generators run in processes of their own, with card/
as the root of their imports.
"""
