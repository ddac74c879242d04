import type { Static } from "@sinclair/typebox";
import { agentRows } from "./calls/agents.ts";
import { authoringRows } from "./calls/authoring.ts";
import { credentialRows } from "./calls/credentials.ts";
import { extensionRows } from "./calls/extensions.ts";
import { healthRows } from "./calls/health.ts";
import { importRows } from "./calls/imports.ts";
import { permissionRows } from "./calls/permissions.ts";
import { runRows } from "./calls/runs.ts";
import { teamRows } from "./calls/team.ts";
import { waitingRows } from "./calls/waiting.ts";
import { workspaceRows } from "./calls/workspaces.ts";

/**
 * Everything the page may ask of main, with the input that main checks. No call takes a free path.
 * A result of null stands for a native dialog that was cancelled, or for nothing to report.
 */
export const calls = {
  ...workspaceRows,
  ...importRows,
  ...authoringRows,
  ...extensionRows,
  ...credentialRows,
  ...runRows,
  ...agentRows,
  ...teamRows,
  ...permissionRows,
  ...healthRows,
  ...waitingRows,
};

export type CallName = keyof typeof calls;

export type CallInput<Name extends CallName> = Static<(typeof calls)[Name]["input"]>;

export type CallResults = {
  [Name in CallName]: NonNullable<(typeof calls)[Name]["result"]>["value"];
};
