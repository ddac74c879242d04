import {
  ALLOW,
  ARCHITECTURE,
  argument,
  assemble,
  CALL,
  failWith,
  IF_ABOVE,
  IF_AT_LEAST,
  IF_EQUAL,
  LOAD,
  RETURN,
} from "./seccomp.ts";

const SYSTEMS: Record<string, { audit: number; connect: number }> = {
  x64: { audit: 0xc000003e, connect: 42 },
  arm64: { audit: 0xc00000b7, connect: 203 },
};
const IO_URING_SETUP = 425;
const X32_CALLS = 0x40000000;
const IPV4_LENGTH = 16;
const IPV6_LENGTH = 28;

export function hasSocketFilter(): boolean {
  return process.arch in SYSTEMS;
}

/**
 * A seccomp program that closes the abstract sockets of the display and the session bus. They
 * belong to the network, so no mount hides them. Seccomp cannot read an address, but an abstract
 * one has to be given at its exact length, and theirs lie between those of IPv4 and IPv6.
 * Refusing every Unix socket would stop browsers, which make their own.
 */
export function socketFilter(): Buffer {
  const { audit = 0, connect = 0 } = SYSTEMS[process.arch] ?? {};
  return assemble([
    [LOAD, ARCHITECTURE],
    [IF_EQUAL, audit, 0, 9],
    [LOAD, CALL],
    // These two are other ways to connect.
    [IF_AT_LEAST, X32_CALLS, 7, 0],
    [IF_EQUAL, IO_URING_SETUP, 6, 0],
    [IF_EQUAL, connect, 0, 4],
    [LOAD, argument(2)],
    [IF_ABOVE, IPV4_LENGTH, 0, 2],
    [IF_AT_LEAST, IPV6_LENGTH, 1, 0],
    [RETURN, failWith("EACCES")],
    [RETURN, ALLOW],
    [RETURN, failWith("ENOSYS")],
  ]);
}
