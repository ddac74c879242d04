import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Where approvals, trust, sealed copies, the trash and the journal live. Never in a project. */
export function plugsealHome(): string {
  return resolve(process.env.PLUGSEAL_HOME || join(homedir(), ".plugseal"));
}
