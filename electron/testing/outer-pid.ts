import { readdirSync, readFileSync, readlinkSync } from "node:fs";

/** Confined code numbers its processes by itself. This finds one that works in `folder` from outside. */
export function outerPid(inner: number, folder: string) {
  if (process.platform !== "linux") {
    return inner;
  }
  const found = readdirSync("/proc").find((pid) => {
    try {
      const ids = /^NSpid:.*\t(\d+)$/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"));
      return Number(ids?.[1]) === inner && readlinkSync(`/proc/${pid}/cwd`).startsWith(folder);
    } catch {
      return false;
    }
  });
  if (found === undefined) {
    throw new Error(`No process in ${folder} calls itself ${inner}.`);
  }
  return Number(found);
}
