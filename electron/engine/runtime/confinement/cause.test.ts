import { homedir } from "node:os";
import { expect, test } from "vitest";
import { DEFAULT_ACCESS } from "../../../../shared/access.ts";
import { writeFiles } from "../../../testing/scratch.ts";
import { likelyCause } from "./cause.ts";

const OFFLINE = { ...DEFAULT_ACCESS, network: false };
const NAMED = { ...OFFLINE, hosts: ["api.example.com"] };

test.each([
  ["touch: cannot touch 'x': Read-only file system", "--allow-write"],
  ["sh: 1: cannot create notes: Permission denied", "--allow-write"],
  ["PermissionError: [Errno 13] Permission denied: 'db'", "--allow-write"],
  ["cat: HOME/.notes/db: No such file or directory", "--allow-read"],
  ["ENOENT: no such file or directory, open 'HOME/.my notes/db'", "--allow-read"],
  ["Config file not found (HOME/.notes/db)", "--allow-read"],
  ["git@example.com: Permission denied (publickey).", "--allow-read"],
  ["NoCredentialsError: Unable to locate credentials", "--allow-read"],
  ["Cannot connect to the Docker daemon", "--unconfined"],
  ["curl: (6) Could not resolve host: example.com", "--network"],
  ["/usr/bin/python3: can't open file 'HOME/absent.py': No such file or directory", undefined],
  ["Cannot find module 'HOME/.notes/absent.js'", undefined],
  ["403: Permission denied for this board", undefined],
  ["The Modbus device gave no answer", undefined],
  ["Plugseal refused a connection to example.com:443.", undefined],
])("%s points at %s", (said, option) => {
  writeFiles(homedir(), { ".notes/db": "", ".my notes/db": "" });
  expect(likelyCause(said.replace("HOME", homedir()), OFFLINE)?.words[0]).toBe(option);
});

test("a refused host is named, and nothing else that the code wrote in its place", () => {
  const cause = (host: string) => likelyCause(`Plugseal refused a connection to ${host}.`, NAMED);
  expect(cause("cdn.example.com:443")?.text).toBe("may not reach cdn.example.com:443");
  expect(cause("api.example.com:443 at the private address 10.0.0.5")?.text).toContain("10.0.0.5");
  expect(["$(id)", "a;b", "\u001b[2J", "*.example.com"].filter(cause)).toEqual([]);
});

test("an allowed host that is down is not blamed on the confinement", () => {
  const said = "fetch failed\nPlugseal could not reach api.example.com:443: ECONNREFUSED.";
  expect(likelyCause(said, NAMED)).toBeUndefined();
});
