"""The ways to a card. Start at `address.Address`."""
