"""Training policies against the simulated user, and comparing them."""
