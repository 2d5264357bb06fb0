"""Every error that buds raises on purpose. The message names the cause and the cure."""


class BudsError(Exception):
    code = "error"


class InvalidInputError(BudsError, ValueError):
    code = "invalid_input"


class TooLargeError(BudsError):
    code = "too_large"


class NotFoundError(BudsError):
    code = "not_found"


class ConflictError(BudsError):
    code = "conflict"


class UnauthorizedError(BudsError):
    code = "unauthorized"


class ForbiddenError(BudsError):
    code = "forbidden"


class RateLimitedError(BudsError):
    code = "rate_limited"


class UnavailableError(BudsError):
    code = "unavailable"


class BadFileError(BudsError):
    """A venue file, corpus, model file or database that cannot be used."""

    code = "bad_file"
