import type { Outcome } from "../../../../shared/ipc-bridge.ts";
import { type Context, type Proposal, propose } from "../decide.ts";
import type { UpdateSource } from "../decisions/update.ts";
import { readSeveral } from "../read-several.ts";
import { Origins } from "./origins.ts";

/** A repository that several come from is resolved once, so they all get the same commit. */
export function proposeUpdates(
  context: Context,
  names: string[],
  from: UpdateSource,
): Promise<Outcome<Proposal<"update">>[]> {
  const origins = new Origins(context.access);
  return readSeveral(names, (name) => propose(context, "update", { name, from, origins }));
}
