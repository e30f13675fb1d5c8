"""The one error that bad input raises."""


class InputError(ValueError):
    """Bad usage or input. The message names the cause and the place; the command line exits 2."""
