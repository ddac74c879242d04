import { Type } from "@sinclair/typebox";
import type { Queue } from "../waiting.ts";
import { closed, Ref } from "./inputs.ts";
import { call, changes } from "./row.ts";

export const waitingRows = {
  /** Asks no server. `outdated` are those for which the last check found an update. */
  getQueue: call(
    Type.Object({ outdated: Type.Array(Ref, { maxItems: 4096 }) }, closed),
  ).gives<Queue>(),
  /** Approves nothing, and so asks nothing. */
  leaveOff: changes(Ref).gives<null>(),
};
