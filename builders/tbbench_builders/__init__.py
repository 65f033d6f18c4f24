"""Builders: source data in, a `datasets` benchmark out."""
