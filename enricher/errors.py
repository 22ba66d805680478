"""Errors that a user can act on. Each message names the cause and the remedy."""


class EnricherError(Exception):
    """A failure that the command line prints as one line, with exit code 1."""


class UsageError(EnricherError, ValueError):
    """A wrong argument or setting: exit code 2."""


class MissingModelError(EnricherError):
    """A language model is not installed."""


class OutageError(EnricherError):
    """The cluster or the broker cannot serve just now. Services wait these out."""
