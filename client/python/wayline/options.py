"""Where the server is, and how to reach it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import grpc

from .hexes import is_hex
from .v1.common_pb2 import FEATURE_FLOORS, FEATURE_HEXES, FEATURE_LINKS, FEATURE_MESHES
from .v1.maps_pb2 import TOPOLOGY_MESH, MapInfo

Metadata = tuple[tuple[str, str], ...]

DEFAULT_ADDRESS = "127.0.0.1:7450"
# These will not grow, so no later release opts a program into more.
GRID_FEATURES: tuple[int, ...] = (FEATURE_LINKS, FEATURE_FLOORS, FEATURE_HEXES)
MESH_FEATURES: tuple[int, ...] = (FEATURE_LINKS, FEATURE_MESHES)
_LONGEST_TIMEOUT_SECONDS = 49 * 24 * 3600  # What a batch's `timeout_ms` can hold.
_PLAIN_IN_HEADERS = "".join(map(chr, range(0x21, 0x7F))).replace("%", "")


@dataclass(frozen=True, kw_only=True)
class Options:
    # HOST:PORT or unix:PATH.
    address: str = DEFAULT_ADDRESS
    token: str = field(default="", repr=False)
    # Behind a proxy, calls with one routing key reach one replica.
    route: str = "default"
    # Setting any of the four strings below turns TLS on as well.
    tls: bool = False
    # PEM. Without it, gRPC's default authorities are trusted.
    tls_ca_file: str = ""
    # PEM, for mutual TLS.
    tls_cert_file: str = ""
    tls_key_file: str = ""
    # The name that the server's certificate must bear, if it is not the host of `address`.
    tls_server_name: str = ""
    # Work waits this long for a server that is away, then fails as unavailable.
    connect_timeout_seconds: float = 3
    # For a batch without a `timeout_ms` of its own.
    batch_timeout_seconds: float = 30
    # For each other call, resending included. Watches have no limit.
    call_timeout_seconds: float = 60
    # For each routing key. A batch that would take its unanswered queries past this fails as overloaded.
    max_pending_queries: int = 1 << 18
    # For each routing key; later batches wait in the client. One below the server's limit, so that the
    # server goes on reading and a cancellation gets through.
    max_batches_in_flight: int = 31
    # A larger batch fails here, since the server would end the whole stream over it.
    max_batch_bytes: int = 4 << 20
    # What the program understands, sent with each request that lists no features of its own. With none,
    # units take no links, and meshes, hexes and several floors are `unsupported`.
    features: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if not re.fullmatch(r"unix:.+|[^/]+:\d+", self.address):
            raise ValueError(f"the server's address is {self.address!r}, but must be HOST:PORT or unix:PATH")
        if not re.fullmatch(r"[!-~]*", self.token):
            raise ValueError("a token is printable ASCII, with no spaces or line ends")
        if bool(self.tls_cert_file) != bool(self.tls_key_file):
            raise ValueError("mutual TLS needs both a certificate and its key")
        for timeout in (self.batch_timeout_seconds, self.call_timeout_seconds):
            if not 0.001 <= timeout <= _LONGEST_TIMEOUT_SECONDS:
                raise ValueError("a timeout must be from 1 ms to 49 days")
        if not 0 <= self.connect_timeout_seconds <= _LONGEST_TIMEOUT_SECONDS:
            raise ValueError("the connect timeout must be from 0 to 49 days")
        if min(self.max_pending_queries, self.max_batches_in_flight, self.max_batch_bytes) < 1:
            raise ValueError("the limits on queries and batches must be above 0")

    @staticmethod
    def from_environment(*, features: tuple[int, ...] = ()) -> Options:
        """The defaults, overridden by the variables that every Wayline client reads."""
        env = os.environ
        return Options(
            address=env.get("WAYLINE_SERVER") or DEFAULT_ADDRESS,
            token=env.get("WAYLINE_TOKEN", ""),
            route=env.get("WAYLINE_ROUTE") or "default",
            tls=env.get("WAYLINE_TLS", "") not in ("", "0", "false"),
            tls_ca_file=env.get("WAYLINE_TLS_CA", ""),
            tls_cert_file=env.get("WAYLINE_TLS_CERT", ""),
            tls_key_file=env.get("WAYLINE_TLS_KEY", ""),
            tls_server_name=env.get("WAYLINE_TLS_SERVER_NAME", ""),
            features=features,
        )


def features_needed_by(map: MapInfo) -> tuple[int, ...]:
    """What it takes to use all that the map has now."""
    needs = {
        FEATURE_LINKS: map.links > 0,
        FEATURE_FLOORS: map.layout.floors > 1,
        FEATURE_HEXES: is_hex(map.layout.topology),
        FEATURE_MESHES: map.layout.topology == TOPOLOGY_MESH,
    }
    return tuple(feature for feature, needed in needs.items() if needed)


def features_known_to(map: MapInfo) -> tuple[int, ...]:
    """What the server that described this map accepts. None for release 1, which refuses them all."""
    knows_features = map.layout.floors > 0 or map.layout.topology == TOPOLOGY_MESH
    return (*GRID_FEATURES, FEATURE_MESHES) if knows_features else ()


def metadata_of(options: Options) -> Metadata:
    route = ("wayline-route", _percent_encode(options.route or "default"))
    return (route, ("authorization", f"Bearer {options.token}")) if options.token else (route,)


def open_channel(options: Options) -> grpc.Channel:
    arguments: list[tuple[str, int | str]] = [
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.enable_http_proxy", 0),
        ("grpc.enable_retries", 0),  # Only the client knows what is safe to repeat.
        ("grpc.initial_reconnect_backoff_ms", 100),
        ("grpc.max_reconnect_backoff_ms", 1_000),
        ("grpc.min_reconnect_backoff_ms", 5_000),  # In fact, the time allowed for one attempt.
        # These find a peer that vanished without closing the connection.
        ("grpc.keepalive_time_ms", 20_000),
        ("grpc.keepalive_timeout_ms", 10_000),
        ("grpc.http2.max_pings_without_data", 0),
        ("grpc.max_receive_message_length", 64 << 20),
    ]
    if not (options.tls or options.tls_ca_file or options.tls_cert_file or options.tls_server_name):
        return grpc.insecure_channel(options.address, arguments)
    if options.tls_server_name:
        arguments.append(("grpc.ssl_target_name_override", options.tls_server_name))
    credentials = grpc.ssl_channel_credentials(
        root_certificates=_read_pem(options.tls_ca_file, "CERTIFICATE"),
        private_key=_read_pem(options.tls_key_file, "PRIVATE KEY"),
        certificate_chain=_read_pem(options.tls_cert_file, "CERTIFICATE"),
    )
    return grpc.secure_channel(options.address, credentials, arguments)


def _percent_encode(text: str) -> str:
    """In lower case, as the other clients do: a proxy hashes the header byte for byte."""
    return re.sub("%..", lambda escape: escape[0].lower(), quote(text, safe=_PLAIN_IN_HEADERS))


def _read_pem(file: str, block: str) -> bytes | None:
    if not file:
        return None
    pem = Path(file).read_bytes()
    if f"{block}-----".encode() not in pem:
        raise ValueError(f"{file}: holds no {block} in PEM form")
    return pem
