"""Plumbing that knows nothing of cards or pairings."""
