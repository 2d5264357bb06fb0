"""The simulated user, the error channel and the judge."""
