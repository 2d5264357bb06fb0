"""SQL: venues, sessions, migrations and importers."""
