"""Generates the constants, the comb and the SmartMIPS kernels of the suite eta-2-379."""
