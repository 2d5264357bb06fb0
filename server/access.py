"""Who may ask for what, and how often."""

import ipaddress
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from hmac import compare_digest
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from pydantic import SecretStr
from starlette.types import Scope

from ontology.errors import ForbiddenError, RateLimitedError, UnauthorizedError
from server.metrics import SOCKETS
from server.settings import Settings
from server.threads import overloaded
from server.wire import TooOftenError

BEARER_PROTOCOL = "bearer."
BYTES_PER_REQUEST = 16 * 1024  # a larger message counts as several

_FORWARDING = (b"x-forwarded-for", b"x-real-ip", b"forwarded")


class Caller(NamedTuple):
    anonymous: bool
    client: str | None  # whose allowance it draws on; None if it has no limits


class Allowance:
    """A bucket for each client, which holds a minute's worth and refills evenly."""

    def __init__(self, per_minute: int, what: str) -> None:
        self._cost = 60 / per_minute
        self._message = f"over the limit of {per_minute} {what} a minute; slow down, or send the API key"
        self._full_at: dict[str, float] = {}
        self._next_sweep = 0.0

    def spend(self, client: str | None, count: int = 1) -> None:
        if client is None or not count:
            return
        now = time.monotonic()
        if now > self._next_sweep:
            self._full_at = {other: at for other, at in self._full_at.items() if at > now}
            self._next_sweep = now + 60
        debt = max(self._full_at.get(client, now) - now, 0.0) + min(count * self._cost, 60)
        if debt > 60:
            raise TooOftenError(self._message, debt - 60)
        self._full_at[client] = now + debt


class Access:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._key, self._admin_token = _secret(settings.api_key), _secret(settings.admin_token)
        self.origins = [origin.lower().rstrip("/") for origin in settings.allowed_origins]
        self.requests = Allowance(settings.requests_per_minute, "requests")
        self.sessions = Allowance(settings.sessions_per_minute, "new sessions")
        self._sockets: Counter[str | None] = Counter()
        self._all_sockets = 0

    def allows_origin(self, headers: dict[bytes, bytes]) -> bool:
        if b"origin" not in headers or "*" in self.origins:
            return True
        origin, host = (headers.get(name, b"").decode("latin-1").lower() for name in (b"origin", b"host"))
        return origin in (f"http://{host}", f"https://{host}", *self.origins)

    def admit(self, scope: Scope, headers: dict[bytes, bytes]) -> Caller:
        """The caller of a `/v1` endpoint. A wrong token spends allowance too, which slows guessing."""
        token = _token(scope, headers)
        admin = _matches(token, self._admin_token)
        known = admin or _matches(token, self._key)
        caller = Caller(not known, None if known else self._client(scope, headers))
        self.requests.spend(caller.client)
        if _needs_admin(scope):
            if not self._admin_token:
                raise ForbiddenError("this endpoint is off; set BUDS_ADMIN_TOKEN on the server to use it")
            if not admin:
                raise UnauthorizedError("Authorization: send `Bearer` and the admin token")
        elif self._key and not known and (token or not self._settings.allow_anonymous):
            raise UnauthorizedError("Authorization: send `Bearer` and the API key")
        return caller

    @contextmanager
    def socket(self, client: str | None) -> Iterator[None]:
        if self._all_sockets >= self._settings.max_sockets:
            raise overloaded()
        if client is not None and self._sockets[client] >= (most := self._settings.sockets_per_client):
            raise RateLimitedError(
                f"over the limit of {most} open websockets; close one, or send the API key"
            )
        self._count_socket(client, 1)
        try:
            yield
        finally:
            self._count_socket(client, -1)

    def _count_socket(self, client: str | None, change: int) -> None:
        self._all_sockets += change
        self._sockets[client] += change
        if not self._sockets[client]:
            del self._sockets[client]
        SOCKETS.set(self._all_sockets)

    def _client(self, scope: Scope, headers: dict[bytes, bytes]) -> str | None:
        """By now uvicorn has put the forwarded address in the scope, if the proxy is trusted."""
        client, loopback = _network(scope["client"][0][:64] if scope.get("client") else "")
        local = loopback and not self._settings.limit_loopback and headers.keys().isdisjoint(_FORWARDING)
        return None if local else client


@lru_cache(maxsize=1024)
def _network(host: str) -> tuple[str, bool]:
    """The name that a client is limited under, and whether it is this machine. In IPv6 it owns a /64."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown", False
    address = getattr(address, "ipv4_mapped", None) or address
    return address.packed[:8].hex(), address.is_loopback


def _needs_admin(scope: Scope) -> bool:
    path: str = scope["path"]
    editing = path.startswith("/v1/venues") and scope.get("method") not in ("GET", "HEAD")
    return editing or path.startswith("/v1/admin")


def _token(scope: Scope, headers: dict[bytes, bytes]) -> bytes:
    scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
    if scheme.lower() == b"bearer":
        return token.strip()
    return unquote_to_bytes((bearer_protocol(scope) or "").removeprefix(BEARER_PROTOCOL))


def bearer_protocol(scope: Scope) -> str | None:
    """A browser cannot set a websocket's headers, so it offers its key, percent-encoded, as a subprotocol."""
    return next((name for name in scope.get("subprotocols", ()) if name.startswith(BEARER_PROTOCOL)), None)


def _matches(token: bytes, secret: bytes) -> bool:
    return bool(secret) and compare_digest(token, secret)


def _secret(setting: SecretStr | None) -> bytes:
    return setting.get_secret_value().encode() if setting else b""
