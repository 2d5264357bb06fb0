"""Scoring the tracker on real calls, and learning its parameters."""
