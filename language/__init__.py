"""Words to hypotheses, and acts to words."""
