"""The error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message names the cause; commands print it and exit with status 2."""
