"""The web chat's files."""
