import { execFile } from "node:child_process";
import { promisify } from "node:util";

const PS_MS = 1000;

async function processTable(): Promise<number[][]> {
  const columns = ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "sess="];
  // Slim containers have no ps, and then the leader's own group is all that is known.
  const { stdout } = await promisify(execFile)("/bin/ps", columns, {
    env: {},
    timeout: PS_MS,
  }).catch(() => ({ stdout: "" }));
  return stdout.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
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
