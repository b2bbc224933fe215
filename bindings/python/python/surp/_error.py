"""The exception for bad data."""


class Error(ValueError):
    """Why a value could not be written or read.

    Attributes:
        message: What went wrong, without the path and the offset.
        kind: The class of the error, named as in Rust's ``surp::ErrorKind``: ``"Truncated"``.
        path: The value at fault, such as ``orders[3].sku``. Empty for the outermost value.
        offset: Where in the input that value starts, or ``None`` if that is not known.
    """

    __module__ = "surp"

    def __init__(self, message: str, kind: str, path: str = "", offset: int | None = None) -> None:
        # With every argument in `args`, the error survives pickling between processes.
        super().__init__(message, kind, path, offset)
        self.message = message
        self.kind = kind
        self.path = path
        self.offset = offset

    def __str__(self) -> str:
        # Only the two ends of a long path fit a line of a log.
        path = self.path if len(self.path) <= 160 else f"{self.path[:80]} ... {self.path[-80:]}"
        text = f"{path}: {self.message}" if path else self.message
        return text if self.offset is None else f"{text} (byte {self.offset})"


class UnsupportedTypeError(Error, TypeError):
    """An object of a class that cannot be written. As with ``json``, it is a ``TypeError`` too."""
