"""The `search` command: what is asked, where to look, and how the hits are given."""
