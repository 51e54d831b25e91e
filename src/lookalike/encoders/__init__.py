"""The Encoder contract, and the models behind it."""
