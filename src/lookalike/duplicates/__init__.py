"""Pairs and groups of duplicates, and the best of each group."""
