"""The one exception that people see."""


class InputError(Exception):
    """What was asked for cannot be done. The message names the cause and stands on its own."""
