"""Find files, and decode any of them into one canonical picture."""
