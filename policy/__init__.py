"""What to say next: the visit as data, the skills, the action mask and the choosers."""
