"""The belief, its update and its learning."""
