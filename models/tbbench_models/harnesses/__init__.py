"""The driving benchmark as tasks of other evaluation harnesses, with our prompts and scorer."""
