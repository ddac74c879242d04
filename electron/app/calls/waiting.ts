import { refKey } from "../../../shared/workspace.ts";
import { leaveOff, readQueue } from "../../engine/api/waiting/queue.ts";
import type { Handlers } from "./handlers.ts";

export const waitingCalls = {
  getQueue: async ({ workspace }, { outdated }, session) =>
    readQueue(workspace, { ...(await session.lastLook(workspace)), outdated }),
  leaveOff: ({ workspace }, ref) => leaveOff(workspace, [refKey(ref)]),
} satisfies Partial<Handlers>;
