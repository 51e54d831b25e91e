"""Results for people to read: sheets, tables, CSV and HTML."""
