"""The fault suite. Each check returns a line of what it saw, or raises."""
