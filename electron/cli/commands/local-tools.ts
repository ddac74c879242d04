import type { Failure } from "../../../shared/failure.ts";
import { blank, suggest } from "../../../shared/hint.ts";
import type { ToolStatus } from "../../../shared/local-tool.ts";
import { templateLine } from "../../../shared/local-tool-text.ts";
import { byteSize } from "../../../shared/wording.ts";
import { supportByAgent } from "../../engine/api/agents.ts";
import { auditTool as audit, hookStatus, surveyTools } from "../../engine/api/local-tools.ts";
import { type BoundaryName, boundaryName } from "../boundary-name.ts";
import { type GlobalOptions, usage, workspaceOf } from "../invocation.ts";
import { advice } from "../output/hints.ts";
import { columns, section } from "../output/layout.ts";
import { hookFactLines, stateLines, stateSpan, toolFactLines } from "../output/local-tool-text.ts";
import { findingLines } from "../output/review-text.ts";
import { type Line, type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { approve, revoke } from "./boundary.ts";

function nameOf(kind: "tool" | "hook", given: string): BoundaryName {
  if (!given.includes(`#${kind}:`)) {
    const hint = `Write <id>#${kind}:<name>, as \`plugseal ${kind} list\` does.`;
    throw usage(`${given} does not name a ${kind}.`, hint);
  }
  return boundaryName([given]);
}

function listLines(
  rows: Span[][],
  empty: string,
  { unreadable }: Awaited<ReturnType<typeof surveyTools>>,
): Line[] {
  const warnings = unreadable.map(({ extension, error }) =>
    styled("yellow", `${extension} could not be read. ${error.message}`),
  );
  return [...(rows.length > 0 ? columns(rows) : [empty]), ...warnings];
}

export async function listTools(name: string | undefined, options: GlobalOptions): Promise<Report> {
  const survey = await surveyTools(workspaceOf(options), name);
  const { tools, unreadable } = survey;
  const rows = tools.map(({ identity, state, tool }) => [
    identity,
    stateSpan(state),
    templateLine(tool),
  ]);
  return { json: { tools, unreadable }, lines: () => listLines(rows, "No local tools.", survey) };
}

export async function listHooks(name: string | undefined, options: GlobalOptions): Promise<Report> {
  const survey = await surveyTools(workspaceOf(options), name);
  const { hooks, unreadable } = survey;
  const rows = hooks.map(({ identity, state, hook }) => [
    identity,
    stateSpan(state),
    `${hook.subject} ${hook.phase}: ${hook.effect}`,
  ]);
  const empty = advice(
    suggest(
      "No hooks that call a local tool. See an extension's other hooks.",
      "show",
      blank("id"),
    ),
  );
  return { json: { hooks, unreadable }, lines: () => listLines(rows, empty, survey) };
}

export async function showTool(given: string, options: GlobalOptions): Promise<Report> {
  const { name, id } = nameOf("tool", given);
  const { status } = await audit(workspaceOf(options), name, id);
  return { json: status, lines: () => stateLines(status, toolFactLines(status.tool)) };
}

export async function showHook(given: string, options: GlobalOptions): Promise<Report> {
  const { name, id } = nameOf("hook", given);
  const status = await hookStatus(workspaceOf(options), name, id);
  const { hook } = status;
  const support = Object.fromEntries(supportByAgent(hook));
  return { json: { ...status, support }, lines: () => stateLines(status, hookFactLines(hook)) };
}

function sealFailure({ state, identity, reason = "" }: ToolStatus): Failure | undefined {
  const hasFailed = state === "audit_failure" || state === "approved_not_staged";
  const message = `${identity} failed its audit.`;
  return hasFailed ? { code: "not-verified", message, hint: reason } : undefined;
}

export async function auditTool(given: string, options: GlobalOptions): Promise<Report> {
  const { name, id } = nameOf("tool", given);
  const { status, files, findings } = await audit(workspaceOf(options), name, id);
  const rows = files.map(({ path, size, sha256, executable }) => [
    path,
    styled("dim", executable ? `${byteSize(size)}, executable` : byteSize(size)),
    sha256,
  ]);
  const none = ["None. That is no verdict: read the files."];
  return {
    json: { ...status, files, findings },
    error: sealFailure(status),
    lines: () => [
      ...stateLines(status, toolFactLines(status.tool)),
      ...section("Files", columns(rows)),
      ...section("Findings", findings.length > 0 ? findingLines(findings) : none),
    ],
  };
}

export function approveTool(
  given: string,
  options: GlobalOptions & { accept?: string },
): Promise<Report> {
  const { name, id } = nameOf("tool", given);
  return approve(name, [id], options);
}

export function revokeTool(given: string, options: GlobalOptions): Promise<Report> {
  const { name, id } = nameOf("tool", given);
  return revoke(name, [id], options);
}
