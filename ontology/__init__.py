"""What can be said: slots, values, the goal tree, dialogue acts and their notation."""
