"""Results for people to read: sheets, CSV and HTML."""
