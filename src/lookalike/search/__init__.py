"""From a request and a collection's current state to hits."""
