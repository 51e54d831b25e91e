"""Walk the parts that files are made of, for the decoders and for the metadata."""
