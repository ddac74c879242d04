import { basename, isAbsolute } from "node:path";
import type { McpContribution } from "../../../../shared/extension.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import { findProgram } from "../../base/process/find-program.ts";
import { type Approved, approvedServer, type Sealed } from "../../trust/approved.ts";
import { readApprovedTools } from "../../trust/approved-tools.ts";
import { requireSaved } from "../../trust/credentials.ts";
import type { Check } from "./check.ts";
import { checkServerAccess } from "./confinement.ts";

type Obstacle = Pick<Check, "message" | "hint">;

/** Where there is no Node, a server is started with Plugseal's own. */
function isInstalled(command: string): boolean {
  return command === "node" || findProgram(command) !== undefined;
}

function missingProgram(sealed: Sealed, contribution: McpContribution): Obstacle | undefined {
  const { name, transport, placeholders = {} } = contribution;
  if (transport.type !== "stdio") {
    return undefined;
  }
  const { command } = transport;
  // Any other program is in the sealed copy, or is known only at the start.
  const isOfTheSystem = isAbsolute(command) || basename(command) === command;
  const isLiteral = !Object.keys(placeholders).some((text) => command.includes(text));
  if (!isOfTheSystem || !isLiteral || isInstalled(command)) {
    return undefined;
  }
  const where = isAbsolute(command) ? "is not there" : "is not on PATH";
  return {
    message: `The server ${name} of ${sealed.id} needs the program ${command}, which ${where}.`,
    hint: "Install it where the program that starts Plugseal will find it.",
  };
}

function refusedBy(read: () => unknown): Obstacle | undefined {
  try {
    read();
    return undefined;
  } catch (error) {
    const { message, hint } = expectedFailure(error);
    return { message, hint };
  }
}

/** What would keep a server from starting. Until it is approved, that is only a warning. */
export function checkServer(sealed: Approved<Sealed>, contribution: McpContribution): Check[] {
  const { name } = contribution;
  const isApproved = refusedBy(() => approvedServer(sealed, name)) === undefined;
  const status = isApproved ? "failed" : "warning";
  const obstacles = {
    credentials: refusedBy(() => requireSaved(sealed, contribution)),
    program: missingProgram(sealed, contribution),
    pins: isApproved ? refusedBy(() => readApprovedTools(approvedServer(sealed, name))) : undefined,
  };
  const checks = Object.entries(obstacles).flatMap(([topic, obstacle]): Check[] => {
    const id = `${topic}/${refKey(sealed)}/${name}`;
    return obstacle === undefined ? [] : [{ id, status, ...obstacle }];
  });
  return isApproved ? [...checks, ...checkServerAccess(approvedServer(sealed, name))] : checks;
}
