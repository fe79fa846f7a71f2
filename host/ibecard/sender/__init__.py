"""The sender's role: encrypting to names. It takes no card and no secret."""
