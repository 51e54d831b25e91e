"""Find a file's EXIF, XMP and IPTC blocks (`containers`), and interpret them (`values`)."""
