"""Metrics, significance, the papers' protocols and reports."""
