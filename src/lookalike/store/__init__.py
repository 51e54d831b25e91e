"""SQLite and the arrays derived from it. No other package knows either."""
