"""Compiles formulas over a prime field into steps for a few kernels, and writes the kernels."""
