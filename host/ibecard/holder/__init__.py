"""The holder's role: decrypting with a card, and looking after its keys."""
