"""The driving build: scenes -> candidates -> selection -> rows and pictures -> a config."""
