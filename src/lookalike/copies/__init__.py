"""Tell an edited copy from a look-alike, and group duplicates."""
