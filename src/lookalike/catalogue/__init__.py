"""Folders and files as users see them: views, filters, browsing and status."""
