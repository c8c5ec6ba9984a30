"""The package's exceptions, and which of them each status of the library becomes."""


class Error(Exception):
    """What every failure of the renderer derives from."""

    __module__ = "render"


class SceneError(Error):
    """The scene or an asset is wrong, or past a limit. The renderer stays usable."""

    __module__ = "render"


class ArgumentError(SceneError, ValueError, TypeError):
    """A call is wrong: an option, a param, a file's suffix, or a node's arguments."""

    __module__ = "render"


class DeviceError(Error):
    """The machine failed: no such device, no memory, or a file that cannot be written."""

    __module__ = "render"


class SceneWarning(UserWarning):
    """Something in the scene or an asset that the render cannot honour."""

    __module__ = "render"


def error_of(status: int, message: bytes) -> Error:
    """The exception for a render_status other than RENDER_OK."""
    kind = {1: SceneError, 2: ArgumentError}.get(status, DeviceError)
    return kind(message.decode(errors="replace"))
