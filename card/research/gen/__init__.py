"""Generators for the papers' fields, the coprocessor and the yardsticks."""
