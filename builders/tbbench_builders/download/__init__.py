"""Fetching the files of a source that a build needs, and no others."""
