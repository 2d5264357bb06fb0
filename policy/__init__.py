"""What to say next: summary actions, the policies that choose them, and their learning rules."""
