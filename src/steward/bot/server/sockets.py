"""Listening, with an error that says what to change."""

import socket

from steward.core.errors import ConfigError


def bound(host: str, port: int, setting: str = "--host or --port") -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        why = getattr(error, "strerror", error)
        raise ConfigError(
            f"Cannot listen on {host}:{port}: {why}. Choose another {setting}."
        ) from error
    # Connections inherit it. Without it, a reply's body waits 40 ms for the client's ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
