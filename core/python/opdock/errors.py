"""The exceptions and warnings that Python lacks."""


class OutOfRangeError(IndexError, ValueError):
    """An index, an axis or a number is outside its bounds."""


class FallbackWarning(UserWarning):
    """An op ran on the CPU, with copies both ways, because its device has no kernel for it."""


class AccuracyWarning(UserWarning):
    """A kernel is less accurate than the op promises."""


class NondeterminismWarning(UserWarning):
    """A kernel's result may differ from run to run."""


class PerformanceWarning(UserWarning):
    """A kernel is slow for these arguments."""
