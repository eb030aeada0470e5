"""The autotuner. It needs only Python's own library, so that it can measure on a bare machine."""


class TunerError(Exception):
    """A fault that one line explains."""
