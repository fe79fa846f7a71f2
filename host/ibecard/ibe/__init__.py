"""Identity-based encryption on the host: names, epochs, the public file, schemes and suites."""
