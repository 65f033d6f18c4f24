"""Builders of the activity benchmarks: `vpa`, `lta` and `hoi`."""
