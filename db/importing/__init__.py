"""From files as people save them to a town. `build.py` lists the steps, and each has a module of its name."""
