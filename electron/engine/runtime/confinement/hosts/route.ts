import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { covers, type Destination, type Host, hostText } from "../../../base/confine/host-names.ts";
import { mayLeadTo } from "./addresses.ts";
import { refusalLine } from "./refused.ts";
import { tunnelThrough, upstreamFor, type Variables } from "./upstream.ts";

export interface Filter {
  allowed: Host[];
  /** The user's, and never the code's, whose author could name a proxy of their own. */
  env: Variables;
}

export interface Route {
  destination: Destination;
  addresses: LookupAddress[];
  upstream?: URL;
}

export class Forbidden extends Error {}

/** A name that is not allowed is never looked up, since a lookup can carry data too. */
export async function routeTo(
  destination: Destination,
  isPlain: boolean,
  { allowed, env }: Filter,
): Promise<Route> {
  const host = hostText(destination);
  if (!allowed.some((each) => covers(each, destination))) {
    throw new Forbidden(refusalLine({ host }));
  }
  const upstream = upstreamFor(destination, isPlain, env);
  const found = await lookup(destination.name, { all: true }).catch((error: unknown) => {
    // Behind a proxy, this computer may know no outside names.
    return upstream === undefined ? Promise.reject(error) : [];
  });
  const addresses = found.filter(({ address }) => mayLeadTo(address, destination.port, allowed));
  const closed = found.find((each) => !addresses.includes(each));
  // A proxy chooses among the addresses itself.
  if (closed !== undefined && (addresses.length === 0 || upstream !== undefined)) {
    throw new Forbidden(refusalLine({ host, address: closed.address }));
  }
  return { destination, addresses, upstream };
}

export async function open({ destination, addresses, upstream }: Route): Promise<Socket> {
  if (upstream !== undefined) {
    return tunnelThrough(upstream, destination);
  }
  const socket = connect({
    host: destination.name,
    port: destination.port,
    allowHalfOpen: true,
    noDelay: true,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: 2000,
    // A second lookup could give an address that was not checked.
    lookup: (_name, _options, found) => found(null, addresses),
  });
  await once(socket, "connect");
  return socket;
}
