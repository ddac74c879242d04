import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { basename } from "node:path";

export interface Caller {
  pid: number;
  /** In milliseconds since 1970. */
  startedAt: number;
}

interface Ancestor extends Caller {
  name: string;
  parent: number;
}

/** What stands between an agent and its hook: shells, and the launcher. */
const GO_BETWEEN = /^-?(?:(?:ba|da|z|k|a|fi|t?c|pw)?sh|env|plugseal)$/;
const MS_PER_TICK = 10;

function procFields(pid: number): { name: string; parent: number; ticks: number } {
  const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
  const end = stat.lastIndexOf(")");
  const fields = stat.slice(end + 2).split(" ");
  const name = stat.slice(stat.indexOf("(") + 1, end);
  return { name, parent: Number(fields[1]), ticks: Number(fields[19]) };
}

/** Counted back from this process's start, since a container may not share the host's uptime. */
function fromProc(pid: number): Ancestor {
  const { name, parent, ticks } = procFields(pid);
  const earlier = (procFields(process.pid).ticks - ticks) * MS_PER_TICK;
  return { pid, name, parent, startedAt: performance.timeOrigin - earlier };
}

/** `ps` gives whole seconds, as `[[days-]hours:]minutes:seconds`, so this errs on the early side. */
function fromPs(pid: number): Ancestor {
  const args = ["-o", "ppid=", "-o", "etime=", "-o", "comm=", "-p", String(pid)];
  const line = execFileSync("/bin/ps", args, { encoding: "utf8" });
  const [parent, age = "", ...name] = line.trim().split(/\s+/);
  const [seconds = 0, minutes = 0, hours = 0, days = 0] = age.split(/[-:]/).map(Number).reverse();
  const elapsed = ((days * 24 + hours) * 60 + minutes) * 60 + seconds + 1;
  const startedAt = Date.now() - elapsed * 1000;
  return { pid, name: basename(name.join(" ")), parent: Number(parent), startedAt };
}

/** The program that ran this one. Undefined where the system does not tell, as on Windows. */
export function findCaller(): Caller | undefined {
  const describe = process.platform === "linux" ? fromProc : fromPs;
  try {
    let found = describe(process.ppid);
    while (GO_BETWEEN.test(found.name) && found.parent > 1) {
      found = describe(found.parent);
    }
    return { pid: found.pid, startedAt: found.startedAt };
  } catch {
    return undefined;
  }
}
