import { suggest } from "../../../../shared/hint.ts";
import { sharesAccess } from "../../../../shared/hook-access.ts";
import { partTitle } from "../../../../shared/part-names.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { obstacleToConfining } from "../../base/confine/system.ts";
import { containerRunOf } from "../../formats/container-run.ts";
import type { Approved, Code, Sealed, Server } from "../../trust/approved.ts";
import { boundariesOf } from "../../trust/review.ts";
import type { Check } from "./check.ts";

export function checkConfinement(): Check[] {
  const hint = obstacleToConfining();
  return [
    hint === undefined
      ? { id: "confinement", status: "ok", message: "This system can confine code." }
      : {
          id: "confinement",
          status: "warning",
          message: "This system cannot confine code.",
          hint,
        },
  ];
}

/** Says nothing of code whose confinement was lifted on purpose. */
function checkAccess({ sealed, boundary, access }: Code, name: string, label: string): Check[] {
  if (access?.confined === false) {
    return [];
  }
  const id = `access/${refKey(sealed)}/${name}`;
  const obstacle = obstacleToConfining();
  if (access !== undefined) {
    const message = `${label} of ${sealed.id} was approved as confined, and so cannot start.`;
    return obstacle === undefined ? [] : [{ id, status: "failed", message, hint: obstacle }];
  }
  const hint = suggest("Confine it.", "approve", sealed, boundary, "--confined");
  const message = `${label} of ${sealed.id} is not confined.`;
  return obstacle === undefined ? [{ id, status: "warning", message, hint }] : [];
}

export function checkServerAccess({ sealed, contribution, access }: Server): Check[] {
  const { name, transport } = contribution;
  const code = { sealed, boundary: `mcp:${name}`, access };
  const isLeftToContainer =
    access === undefined && typeof containerRunOf(contribution) === "object";
  return transport.type === "stdio" && !isLeftToContainer
    ? checkAccess(code, name, `The server ${name}`)
    : [];
}

/** For hooks, local tools and native code. One step serves all hooks, so one is reported. */
export function checkOtherAccess(sealed: Approved<Sealed>): Check[] {
  const stored = new Map(sealed.record.boundaries.map(({ id, access }) => [id, access]));
  const boundaries = boundariesOf(sealed.content, sealed.record).filter(
    ({ kind, approved, confinement }) => kind !== "mcp" && approved && confinement,
  );
  const check = ({ id }: { id: string }): Check[] =>
    checkAccess({ sealed, boundary: id, access: stored.get(id) }, id, partTitle(id));
  return [
    ...boundaries.filter(sharesAccess).flatMap(check).slice(0, 1),
    ...boundaries.filter((each) => !sharesAccess(each)).flatMap(check),
  ];
}
