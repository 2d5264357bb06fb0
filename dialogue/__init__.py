"""The turn: decode, track, choose, word. No clock, no socket, no write."""
