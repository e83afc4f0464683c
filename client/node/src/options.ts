// Where the server is, and how to reach it.

import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { checkServerIdentity } from "node:tls";

import * as grpc from "@grpc/grpc-js";

import type { Feature } from "./wayline/v1/common_pb.js";

export interface Options {
  /** HOST:PORT or unix:PATH. */
  address: string;
  token: string;
  /** Behind a proxy, calls with one routing key reach one replica. */
  route: string;
  /** Setting any of the four strings below turns TLS on as well. */
  tls: boolean;
  /** PEM. Without it, Node's default authorities are trusted. */
  tlsCaFile: string;
  /** PEM, for mutual TLS. */
  tlsCertFile: string;
  tlsKeyFile: string;
  /** The name that the server's certificate must bear, if it is not the host of `address`. */
  tlsServerName: string;
  /** For a batch without a `timeoutMs` of its own. */
  batchTimeoutMs: number;
  /** For each other call, resending included. Watches have no limit. */
  callTimeoutMs: number;
  /** Work waits this long for a server that is away, then fails as unavailable. */
  connectTimeoutMs?: number;
  /** For each routing key. A batch that would take its unanswered queries past this fails as overloaded. */
  maxPendingQueries?: number;
  /**
   * For each routing key; later batches wait in the client. By default one below the server's limit, so
   * that the server goes on reading and a cancellation gets through.
   */
  maxBatchesInFlight?: number;
  /** A larger batch fails here, since the server would end the whole stream over it. */
  maxBatchBytes?: number;
  /**
   * What the program understands, sent with each request that lists no features of its own. With none,
   * units take no links, and meshes, hexes and several floors are `unsupported`.
   */
  features?: readonly Feature[];
}

export type Settings = Required<Options>;

/** Node's timers hold a little more. */
export const LONGEST_TIMEOUT_MS = 24 * 24 * 3600 * 1000;

const CHANNEL_OPTIONS = {
  "grpc.use_local_subchannel_pool": 1,
  "grpc.enable_http_proxy": 0,
  "grpc.enable_retries": 0,
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 1_000,
  // These find a peer that vanished without closing the connection.
  "grpc.keepalive_time_ms": 20_000,
  "grpc.keepalive_timeout_ms": 10_000,
  "grpc.max_receive_message_length": 64 << 20,
};

/** The defaults, overridden by the variables that every Wayline client reads. */
export function optionsFromEnvironment(env: Record<string, string | undefined> = process.env): Settings {
  return {
    address: env.WAYLINE_SERVER || "127.0.0.1:7450",
    token: env.WAYLINE_TOKEN ?? "",
    route: env.WAYLINE_ROUTE || "default",
    tls: !["", "0", "false"].includes(env.WAYLINE_TLS ?? ""),
    tlsCaFile: env.WAYLINE_TLS_CA ?? "",
    tlsCertFile: env.WAYLINE_TLS_CERT ?? "",
    tlsKeyFile: env.WAYLINE_TLS_KEY ?? "",
    tlsServerName: env.WAYLINE_TLS_SERVER_NAME ?? "",
    batchTimeoutMs: 30_000,
    callTimeoutMs: 60_000,
    connectTimeoutMs: 3_000,
    maxPendingQueries: 1 << 18,
    maxBatchesInFlight: 31,
    maxBatchBytes: 4 << 20,
    features: [],
  };
}

/** Fills in the defaults, and throws on a faulty option. */
export function completeOptions(given: Partial<Options>): Settings {
  const options = optionsFromEnvironment({});
  for (const [name, value] of Object.entries<unknown>(given)) {
    if (!(name in options)) {
      throw new TypeError(`there is no option '${name}'; there are ${Object.keys(options).join(", ")}`);
    }
    if (value !== undefined) Object.assign(options, { [name]: value });
  }
  if (!/^(unix:.+|[^/]+:\d+)$/.test(options.address)) {
    throw new RangeError(`the server's address is '${options.address}', but must be HOST:PORT or unix:PATH`);
  }
  if (!/^[!-~]*$/.test(options.token)) {
    throw new RangeError("a token is printable ASCII, with no spaces or line ends");
  }
  if (!options.tlsCertFile !== !options.tlsKeyFile) {
    throw new RangeError("mutual TLS needs both a certificate and its key");
  }
  for (const timeout of [options.batchTimeoutMs, options.callTimeoutMs]) {
    if (!Number.isInteger(timeout) || timeout < 1 || timeout > LONGEST_TIMEOUT_MS) {
      throw new RangeError("a timeout is a whole number of milliseconds, from 1 ms to 24 days");
    }
  }
  if (!(options.connectTimeoutMs >= 0 && options.connectTimeoutMs <= LONGEST_TIMEOUT_MS)) {
    throw new RangeError("the connect timeout must be from 0 to 24 days");
  }
  if (!(Math.min(options.maxPendingQueries, options.maxBatchesInFlight, options.maxBatchBytes) >= 1)) {
    throw new RangeError("the limits on queries and batches must be above 0");
  }
  return options;
}

export function metadataOf({ route, token }: Options): grpc.Metadata {
  const metadata = new grpc.Metadata();
  // In lower case, as the other clients do: a proxy hashes the header byte for byte.
  const escape = (text: string) => Buffer.from(text).toString("hex").replace(/../g, "%$&");
  metadata.set("wayline-route", route.replace(/[^!-$&-~]+/g, escape) || "default");
  if (token) metadata.set("authorization", `Bearer ${token}`);
  return metadata;
}

export function openChannel(options: Options): grpc.Client {
  const { tls, tlsCaFile, tlsCertFile, tlsKeyFile, tlsServerName } = options;
  if (!(tls || tlsCaFile || tlsCertFile || tlsServerName)) {
    return new grpc.Client(options.address, grpc.credentials.createInsecure(), CHANNEL_OPTIONS);
  }
  const host = options.address.startsWith("unix:") ? "localhost" : options.address.replace(/^\[|]?:\d+$/g, "");
  const name = tlsServerName || host;
  const credentials = grpc.credentials.createSsl(
    readPem(tlsCaFile, "CERTIFICATE"),
    readPem(tlsKeyFile, "PRIVATE KEY"),
    readPem(tlsCertFile, "CERTIFICATE"),
    { checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate) },
  );
  // gRPC always sends a name in the handshake, and Node 26 refuses an IP address there. The certificate
  // must still bear the address.
  const sent = isIP(name) ? "wayline.invalid" : name;
  return new grpc.Client(options.address, credentials, { ...CHANNEL_OPTIONS, "grpc.ssl_target_name_override": sent });
}

function readPem(file: string, block: string): Buffer | null {
  if (!file) return null;
  const pem = readFileSync(file);
  if (!pem.includes(`${block}-----`)) throw new RangeError(`${file}: holds no ${block} in PEM form`);
  return pem;
}
