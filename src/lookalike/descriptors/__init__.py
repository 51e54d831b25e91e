"""Pure functions from a picture to a vector, and the table that names them."""
