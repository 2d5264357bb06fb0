"""From files as people save them to a town: read, clean, merge, place, and derive the ontology."""
