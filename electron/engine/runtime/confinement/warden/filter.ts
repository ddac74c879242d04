import { constants } from "node:fs";
import {
  ALLOW,
  argument,
  assemble,
  CALL,
  failWith,
  IF_ANY_BIT,
  IF_EQUAL,
  LOAD,
  RETURN,
  type Step,
} from "../../../base/confine/seccomp.ts";
import { numberHere, WATCHED } from "./calls.ts";

const ASK_WARDEN = 0x7fc00000;
/** openat2, fchmodat2 and setxattrat. Programs fall back to the older calls. */
const NEWER_CALLS = [437, 452, 463];
const PRCTL = numberHere([157, 167]) ?? 0;
const CHANGING = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC;
export const SET_DUMPABLE = 4;

function forCall(number: number, steps: Step[]): Step[] {
  return [[IF_EQUAL, number, 0, steps.length], ...steps];
}

function ifChanging(flags: number): Step[] {
  return [
    [LOAD, argument(flags)],
    [IF_ANY_BIT, CHANGING, 1, 0],
    [RETURN, ALLOW],
  ];
}

/**
 * A seccomp program that hands the watched calls to the warden. The warden is under it too, and
 * gets its own calls through with `pass` as their sixth argument, which none of them uses.
 * Bubblewrap's filter has already closed io_uring and the calls of other architectures.
 */
export function wardenFilter(pass: Buffer): Buffer {
  const unlessPassed: Step[] = [
    [LOAD, argument(5)],
    [IF_EQUAL, pass.readUInt32LE(0), 0, 3],
    [LOAD, argument(5) + 4],
    [IF_EQUAL, pass.readUInt32LE(4), 0, 1],
    [RETURN, ALLOW],
    [RETURN, ASK_WARDEN],
  ];
  return assemble([
    [LOAD, CALL],
    ...[...WATCHED].flatMap(([number, { openFlags }]) =>
      forCall(number, [...(openFlags === undefined ? [] : ifChanging(openFlags)), ...unlessPassed]),
    ),
    ...NEWER_CALLS.flatMap((number) => forCall(number, [[RETURN, failWith("ENOSYS")]])),
    // The warden could not read the paths of a program that hides its memory, so that does nothing.
    ...forCall(PRCTL, [
      [LOAD, argument(0)],
      [IF_EQUAL, SET_DUMPABLE, 0, 1],
      [RETURN, failWith(undefined)],
    ]),
    [RETURN, ALLOW],
  ]);
}
