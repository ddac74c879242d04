/**
 * What a call does to one of its paths. `write` changes a file, and `permit` who may use it.
 * `make` and `remove` add or delete one name. `move` takes or puts whatever the name leads to.
 */
export type Effect = "write" | "permit" | "make" | "remove" | "move";

export interface Call {
  /** Its number on x64, and on arm64 if it is there. */
  numbers: [x64: number, arm64?: number];
  /** By the index of the argument. */
  paths: Record<number, Effect>;
  /** Whether the argument before each path is the folder that it starts from. */
  isRelative?: true;
  /** The index of the flags, for a call that opens. */
  openFlags?: number;
  /** The index of a text that is passed on as it is, such as a link's. */
  text?: number;
  /** The index of bytes that are passed on, whose length is the next argument. */
  bytes?: number;
  /** For a call that has a descriptor in place of its path: the like call that takes a path. */
  byPath?: Call["numbers"];
  /** Set where it is about a link itself, though its effect would have the link followed. */
  isOfLink?: true;
  /** The index of the flags that can have the first path followed. */
  followFlags?: number;
}

export const OPEN: Call = { numbers: [2], paths: { 0: "write" }, openFlags: 1 };
export const CREAT: Call = { numbers: [85], paths: { 0: "write" } };

const ATTRIBUTE = { paths: { 0: "permit" }, text: 1, bytes: 2 } as const;

const CALLS: Record<string, Call> = {
  open: OPEN,
  creat: CREAT,
  openat: { numbers: [257, 56], paths: { 1: "write" }, isRelative: true, openFlags: 2 },
  truncate: { numbers: [76, 45], paths: { 0: "write" } },
  // An agent takes settings that it cannot read for absent. An attribute can hold permissions too.
  chmod: { numbers: [90], paths: { 0: "permit" } },
  fchmod: { numbers: [91, 52], paths: { 0: "permit" }, byPath: [268, 53] },
  fchmodat: { numbers: [268, 53], paths: { 1: "permit" }, isRelative: true },
  setxattr: { ...ATTRIBUTE, numbers: [188, 5] },
  lsetxattr: { ...ATTRIBUTE, numbers: [189, 6], isOfLink: true },
  fsetxattr: { ...ATTRIBUTE, numbers: [190, 7], byPath: [188, 5] },
  mkdir: { numbers: [83], paths: { 0: "make" } },
  mkdirat: { numbers: [258, 34], paths: { 1: "make" }, isRelative: true },
  mknod: { numbers: [133], paths: { 0: "make" } },
  mknodat: { numbers: [259, 33], paths: { 1: "make" }, isRelative: true },
  rmdir: { numbers: [84], paths: { 0: "remove" } },
  unlink: { numbers: [87], paths: { 0: "remove" } },
  unlinkat: { numbers: [263, 35], paths: { 1: "remove" }, isRelative: true },
  rename: { numbers: [82], paths: { 0: "move", 1: "move" } },
  renameat: { numbers: [264, 38], paths: { 1: "move", 3: "move" }, isRelative: true },
  renameat2: { numbers: [316, 276], paths: { 1: "move", 3: "move" }, isRelative: true },
  link: { numbers: [86], paths: { 0: "move", 1: "move" } },
  linkat: { numbers: [265, 37], paths: { 1: "move", 3: "move" }, isRelative: true, followFlags: 4 },
  symlink: { numbers: [88], paths: { 1: "move" }, text: 0 },
  symlinkat: { numbers: [266, 36], paths: { 2: "move" }, isRelative: true, text: 0 },
};

export function numberHere([x64, arm64]: Call["numbers"]): number | undefined {
  return process.arch === "x64" ? x64 : arm64;
}

/** Every system call that changes a name or opens a file to change it, by its number here. */
export const WATCHED: Map<number, Call> = new Map(
  Object.values(CALLS).flatMap((call) => {
    const number = numberHere(call.numbers);
    return number === undefined ? [] : [[number, call]];
  }),
);
