import { BlockList, isIP, isIPv6 } from "node:net";
import { networkInterfaces } from "node:os";
import type { Host } from "../../../base/confine/host-names.ts";

const PRIVATE = `0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12
  192.0.0.0/24 192.168.0.0/16 224.0.0.0/3 ::/96 64:ff9b:1::/48 fc00::/7 fe80::/9 ff00::/8`.split(
  /\s+/,
);
const LOCALHOST = ["127.0.0.1", "::1"];

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIPv6(address) ? "ipv6" : "ipv4";
}

/** Each range is an address, with or without a prefix length. */
export function isAmong(address: string, ranges: string[]): boolean {
  const list = new BlockList();
  for (const [start = "", bits] of ranges.map((range) => range.split("/"))) {
    const most = isIPv6(start) ? 128 : 32;
    const length = Number(bits ?? most);
    if (isIP(start) && Number.isInteger(length) && length >= 0 && length <= most) {
      list.addSubnet(start, length, familyOf(start));
    }
  }
  return list.check(address, familyOf(address));
}

/** Whoever owns a name chooses its address, so one of this computer or its network must be named. */
export function mayLeadTo(address: string, port: number, allowed: Host[]): boolean {
  const own = Object.values(networkInterfaces()).flatMap((all = []) =>
    all.map((each) => each.address),
  );
  const named = allowed
    .filter((host) => (host.port ?? port) === port)
    .flatMap(({ name }) => (name === "localhost" ? LOCALHOST : [name]));
  return !isAmong(address, [...PRIVATE, ...own]) || isAmong(address, named);
}
