"""One module for each format. Its `read(stream, request)` yields a `Raster` for each page."""
