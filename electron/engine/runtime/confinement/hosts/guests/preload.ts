/**
 * Loaded into each Node program in the sandbox, since Node ignores the proxy variables. Whatever
 * the library, `fetch` and `https` included, its connections begin in `Socket.connect`.
 */
import { writeSync } from "node:fs";
import { isIPv6, Socket, type TcpSocketConnectOpts } from "node:net";
import { domainToASCII } from "node:url";
import { LOOPBACK, PORT_VARIABLE, SILENT_HEADER } from "../variables.ts";

const proxyPort = Number(process.env[PORT_VARIABLE]);
const ownNames = (process.env.NO_PROXY ?? "").split(",");
const connectDirectly = Socket.prototype.connect as (...args: unknown[]) => Socket;

/** `net.connect` passes its arguments on as one array. */
function optionsOf(args: unknown[]): Partial<TcpSocketConnectOpts> & { path?: string } {
  const [first, second] = args.flat();
  return typeof first === "object" && first !== null
    ? first
    : { port: Number(first), host: typeof second === "string" ? second : undefined };
}

function connect(this: Socket, ...args: unknown[]): Socket {
  const options = optionsOf(args);
  const host = options.host || "localhost";
  const port = Number(options.port);
  if (
    options.path ||
    !port ||
    ownNames.includes(host) ||
    (host === LOOPBACK && port === proxyPort)
  ) {
    return connectDirectly.apply(this, args);
  }
  const target = `${isIPv6(host) ? `[${host}]` : domainToASCII(host)}:${port}`;
  this.prependOnceListener("connect", () => {
    // To the descriptor, since a TLS socket would encrypt it.
    const { fd } = (this as unknown as { _handle: { fd: number } })._handle;
    writeSync(fd, `CONNECT ${target} HTTP/1.1\r\nhost: ${target}\r\n${SILENT_HEADER}: 1\r\n\r\n`);
  });
  const listeners = args.flat().filter((each) => typeof each === "function");
  return connectDirectly.call(this, { ...options, host: LOOPBACK, port: proxyPort }, ...listeners);
}

if (proxyPort > 0) {
  Socket.prototype.connect = connect;
}
