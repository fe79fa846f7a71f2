"""Parameters and kernels of the suites of characteristic three."""
