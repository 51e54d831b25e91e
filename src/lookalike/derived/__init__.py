"""All that is built for one collection, and keeping it current."""
