"""One module for each kind of model that `buds train` learns."""
