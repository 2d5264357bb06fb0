"""What the importer knows of the world: `fields` and their values, `headings`, and `types` of venue."""
