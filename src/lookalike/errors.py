"""The failures that a user can act on. Each message is one line that says how."""


class LookalikeError(Exception):
    """Base class of every expected failure."""


class InputError(LookalikeError, ValueError):
    """An argument, option or labels file is wrong."""


class UnreadablePicture(InputError):
    """A file or value cannot be decoded as a picture."""


class NotIndexed(InputError):
    """A folder was searched before its first update."""


class ModelError(LookalikeError):
    """The neural model is missing, damaged or cannot run."""


class StoreError(LookalikeError):
    """The store is damaged, full, or from a newer release."""
