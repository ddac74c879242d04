import { readdirSync } from "node:fs";
import { ifPresent } from "./system-error.ts";

/** A folder that is not there holds nothing. */
export function namesIn(folder: string): string[] {
  return ifPresent(() => readdirSync(folder)) ?? [];
}
