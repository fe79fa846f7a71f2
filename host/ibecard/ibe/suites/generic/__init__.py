"""Fields, curves and pairings over FLINT, from their textbook definitions.

This is the card's independent check, so it shares no code and no shortcut with the card: points
are affine, one Miller loop serves every suite, and the final power is a plain exponentiation.
"""
