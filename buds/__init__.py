"""The front door: the command, and the few names that Python users import."""
