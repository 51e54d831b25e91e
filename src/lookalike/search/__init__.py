"""Examples and words in, hits out."""
