"""Turns formulas into instruction lists for the characteristic-three coprocessor."""
