"""Training the cnet decoder, and scoring any decoder."""
