import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { ifReachable } from "../files/system-error.ts";

const PS_MS = 1000;
const THREADS = 17;

function statOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/stat`, "latin1");
  } catch {
    return "";
  }
}

async function processTable(): Promise<number[][]> {
  const columns = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "sess="];
  // Slim containers have no ps, and then the leader's own group is all that is known.
  const { stdout } = await promisify(execFile)("/bin/ps", columns, {
    env: {},
    timeout: PS_MS,
  }).catch(() => ({ stdout: "" }));
  return stdout.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
}

/** Whether Linux shows a group's members, and all are dead. A container may be slow to reap them. */
export function hasOnlyDead(group: number): boolean {
  const pids = process.platform === "linux" ? (ifReachable(() => readdirSync("/proc")) ?? []) : [];
  const members = pids.flatMap((pid) => {
    const stat = /^\d/.test(pid) ? statOf(pid) : "";
    // After the program's name, which may hold anything.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, , itsGroup] = fields;
    return Number(itsGroup) === group ? [state === "Z" && fields[THREADS] === "1"] : [];
  });
  return members.length > 0 && members.every(Boolean);
}

/** The leader's process group, and those that its descendants have founded, as browsers do. */
export async function groupsBelow(leader: number): Promise<number[]> {
  const children = new Map<number, number[]>();
  const groupOf = new Map<number, number>();
  // The leader's session still holds the jobs of a shell that has exited.
  const groups = new Set([leader]);
  for (const [pid, parent, group, session] of await processTable()) {
    if (pid !== undefined && parent !== undefined && group !== undefined) {
      const siblings = children.get(parent) ?? [];
      siblings.push(pid);
      children.set(parent, siblings);
      groupOf.set(pid, group);
      if (session === leader) {
        groups.add(group);
      }
    }
  }
  // A set also visits what is added to it on the way.
  const family = new Set([leader]);
  for (const pid of family) {
    for (const child of children.get(pid) ?? []) {
      family.add(child);
    }
  }
  const founders = [...family].filter((pid) => groupOf.get(pid) === pid);
  return [...new Set([...groups, ...founders])];
}
