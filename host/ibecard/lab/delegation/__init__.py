"""When does it pay to let the terminal compute the pairing? (docs/research/delegation.md)"""
