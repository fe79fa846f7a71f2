"""The age file format (c2sp.org/age), and the parts of it that are ibecard's own."""
