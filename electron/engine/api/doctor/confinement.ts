import { suggest } from "../../../../shared/hint.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { obstacleToConfining } from "../../base/confine/system.ts";
import { containerRunOf } from "../../formats/container-run.ts";
import type { Server } from "../../trust/approved.ts";
import type { Check } from "./check.ts";

export function checkConfinement(): Check[] {
  const hint = obstacleToConfining();
  return [
    hint === undefined
      ? { id: "confinement", status: "ok", message: "This system can confine servers." }
      : {
          id: "confinement",
          status: "warning",
          message: "This system cannot confine servers.",
          hint,
        },
  ];
}

/** Says nothing of a server whose confinement was lifted on purpose, or is left to its container. */
export function checkServerAccess({ sealed, contribution, access }: Server): Check[] {
  const { name, transport } = contribution;
  const isContainer = access === undefined && typeof containerRunOf(contribution) === "object";
  if (transport.type !== "stdio" || access?.confined === false || isContainer) {
    return [];
  }
  const id = `access/${refKey(sealed)}/${name}`;
  const server = `The server ${name} of ${sealed.id}`;
  const obstacle = obstacleToConfining();
  if (access !== undefined) {
    const message = `${server} was approved as confined, and so cannot start.`;
    return obstacle === undefined ? [] : [{ id, status: "failed", message, hint: obstacle }];
  }
  const hint = suggest("Confine it.", "approve", sealed, `mcp:${name}`, "--confined");
  const message = `${server} is not confined.`;
  return obstacle === undefined ? [{ id, status: "warning", message, hint }] : [];
}
