import { BlockList, isIPv6 } from "node:net";

/** Claude Code's own ranges. The list also matches an IPv4 address that is written as IPv6. */
const REFUSED: [network: string, prefix: number][] = [
  ["0.0.0.0", 8],
  ["10.0.0.0", 8],
  ["100.64.0.0", 10],
  ["169.254.0.0", 16],
  ["172.16.0.0", 12],
  ["192.168.0.0", 16],
  ["::", 128],
  ["fc00::", 7],
  ["fe80::", 10],
];

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIPv6(address) ? "ipv6" : "ipv4";
}

/** The first of a host's addresses that is private or link-local. Loopback is neither. */
export function refusedAddress(addresses: string[]): string | undefined {
  const refused = new BlockList();
  for (const [network, prefix] of REFUSED) {
    refused.addSubnet(network, prefix, familyOf(network));
  }
  return addresses.find((address) => refused.check(address, familyOf(address)));
}
