"""Where the editors' sockets are, and a blocking client. The relay needs this, so it imports nothing slow."""

import atexit
import os
import socket
import stat

from hook_lsp.base import posix
from hook_lsp.base.errors import InputError
from hook_lsp.rpc.framing import INTERNAL_ERROR, Frames, error_of, frame, is_response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VARIABLE = "HOOK_LSP_SOCKET"
SUFFIX = ".sock"
_PATIENCE = 3
"""Seconds after which a server that does not say where it is counts as absent."""


def private_folder() -> str:
    """Gives the sockets' folder, or raises `OSError` unless it is this user's alone.

    It is not in TMPDIR, which agents and shells redirect.
    """
    runtime, user = os.environ.get("XDG_RUNTIME_DIR", ""), posix.user_id()
    folder = os.path.join(runtime, "hook-lsp") if os.path.isdir(runtime) else f"/tmp/hook-lsp-{user}"
    os.makedirs(folder, 0o700, exist_ok=True)
    status = os.lstat(folder)
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != user or status.st_mode & 0o077:
        raise PermissionError(f"{folder} is not a folder that only you can open")
    return folder


def listen() -> tuple[socket.socket, str]:
    """A socket that only this user can reach, and its path, which is removed when the process exits."""
    listener = posix.local_socket()
    try:
        draft = os.path.join(private_folder(), os.urandom(4).hex())
        listener.bind(draft)
        os.chmod(draft, 0o600)
        listener.listen(socket.SOMAXCONN)
        os.rename(draft, draft + SUFFIX)  # only now: one that refuses connections is taken for stale
    except OSError:
        listener.close()
        raise
    atexit.register(_remove, draft + SUFFIX)
    return listener, draft + SUFFIX


def _remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def connect(path: str) -> socket.socket:
    if os.stat(path).st_uid != posix.user_id():
        raise PermissionError(f"{path} belongs to another user")
    connection = posix.local_socket()
    try:
        connection.settimeout(_PATIENCE)
        connection.connect(path)
    except OSError:
        connection.close()
        raise
    return connection


def call(connection: socket.socket, method: str, params: object, seconds: float | None = None) -> "Any":
    """Raises `OSError` if the server goes away or fails, and `InputError` if it refuses."""
    connection.settimeout(seconds)
    connection.sendall(frame({"id": 1, "method": method, "params": params}))
    frames = Frames()
    while data := connection.recv(1 << 16):
        for message in frames.feed(data):
            if isinstance(message, dict) and is_response(message):
                if (cause := error_of(message)) is not None:
                    raise (OSError if message["error"]["code"] == INTERNAL_ERROR else InputError)(cause)
                return message["result"]
    raise ConnectionResetError("the server has gone")


def find_editor(folder: str) -> str | None:
    """The socket that HOOK_LSP_SOCKET names, or else that of the editor that has `folder` open."""
    named = os.environ.get(VARIABLE)
    if named and _folders(named) is not None:
        return named
    inside = os.path.join(os.path.realpath(folder), "")
    holders = [
        (len(root), path)
        for path in live_sockets()
        if path != named
        for root in (os.path.join(os.path.realpath(each), "") for each in _folders(path) or ())
        if inside.startswith(root)
    ]
    return max(holders, key=lambda each: each[0])[1] if holders else None


def live_sockets() -> list[str]:
    """Lists the servers' sockets, the newest first.

    Those that a killed server has left behind are removed.
    """
    try:
        entries = [each for each in os.scandir(private_folder()) if each.name.endswith(SUFFIX)]
    except OSError:
        return []
    started = {each.path: since for each in entries if (since := _listening_since(each.path)) is not None}
    return sorted(started, key=started.__getitem__, reverse=True)


def _listening_since(path: str) -> float | None:
    try:
        try:
            connect(path).close()
        except ConnectionRefusedError:
            os.unlink(path)
        return os.stat(path).st_mtime
    except OSError:
        return None


def _folders(path: str) -> list[str] | None:
    try:
        with connect(path) as connection:
            folders: list[str] = call(connection, "hooks/socket", {}, _PATIENCE)["folders"]
            return folders
    except (OSError, InputError):
        return None
