"""Rows and closed vocabularies of the activity benchmarks: VPA, LTA and video HOI."""
