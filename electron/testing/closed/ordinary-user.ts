import childProcess from "node:child_process";
import { vi } from "vitest";

export const NOBODY = 65534;

/** For a test that runs as root: does the work, and starts every program, as another user. */
export async function asNobody<Result>(folders: string[], work: () => Promise<Result>) {
  childProcess.execFileSync("chown", ["-Rh", String(NOBODY), ...folders]);
  const { spawn } = childProcess;
  const spy = vi.spyOn(childProcess, "spawn").mockImplementation((command, args, options) => {
    // Only root may make the change lasting, which bubblewrap insists on.
    process.seteuid!(0);
    try {
      return spawn(command, args, { ...options, uid: NOBODY, gid: NOBODY });
    } finally {
      process.seteuid!(NOBODY);
    }
  });
  process.seteuid!(NOBODY);
  try {
    return await work();
  } finally {
    process.seteuid!(0);
    spy.mockRestore();
  }
}
