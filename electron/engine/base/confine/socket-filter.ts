const SYSTEMS: Record<string, { audit: number; connect: number }> = {
  x64: { audit: 0xc000003e, connect: 42 },
  arm64: { audit: 0xc00000b7, connect: 203 },
};
const IO_URING_SETUP = 425;
const X32_CALLS = 0x40000000;
const IPV4_LENGTH = 16;
const IPV6_LENGTH = 28;

const [LOAD, IF_EQUAL, IF_ABOVE, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x25, 0x35, 0x06];
const [CALL, ARCHITECTURE, THIRD_ARGUMENT] = [0, 4, 32];
const [ALLOW, REFUSE, NO_SUCH_CALL] = [0x7fff0000, 0x5000d, 0x50026];

/** After a test, so many steps are skipped if it holds, and so many if it does not. */
type Step = [code: number, value: number, ifTrue?: number, ifFalse?: number];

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
  const steps: Step[] = [
    [LOAD, ARCHITECTURE],
    [IF_EQUAL, audit, 0, 9],
    [LOAD, CALL],
    // These two are other ways to connect.
    [IF_AT_LEAST, X32_CALLS, 7, 0],
    [IF_EQUAL, IO_URING_SETUP, 6, 0],
    [IF_EQUAL, connect, 0, 4],
    [LOAD, THIRD_ARGUMENT],
    [IF_ABOVE, IPV4_LENGTH, 0, 2],
    [IF_AT_LEAST, IPV6_LENGTH, 1, 0],
    [RETURN, REFUSE],
    [RETURN, ALLOW],
    [RETURN, NO_SUCH_CALL],
  ];
  const program = Buffer.alloc(steps.length * 8);
  for (const [index, [code, value, ifTrue = 0, ifFalse = 0]] of steps.entries()) {
    program.writeUInt16LE(code, index * 8);
    program.set([ifTrue, ifFalse], index * 8 + 2);
    program.writeUInt32LE(value, index * 8 + 4);
  }
  return program;
}
