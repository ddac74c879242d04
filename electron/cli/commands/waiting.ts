import { WAIT_LABELS, type Wait } from "../../../shared/waiting.ts";
import { count } from "../../../shared/wording.ts";
import { refKey } from "../../../shared/workspace.ts";
import { checkForUpdates } from "../../engine/api/updates/outdated.ts";
import { leaveOff, readQueue } from "../../engine/api/waiting/queue.ts";
import { suggestion, workspaceOf } from "../invocation.ts";
import { advice } from "../output/hints.ts";
import { columns, section } from "../output/layout.ts";
import { type Span, styled } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { accessOf, type NetworkOptions } from "../source.ts";
import { failureOf } from "./outdated.ts";

interface WaitingOptions extends NetworkOptions {
  updates?: boolean;
  leaveOff?: string[];
}

function sentenceOf({ extension, name, message }: Wait): string {
  return `${extension?.id ?? name}: ${message}`;
}

function rowsOf(wait: Wait, options: WaitingOptions): Span[][] {
  const { reason, extension, hint, canLeaveOff } = wait;
  const steps = [advice(hint)];
  if (canLeaveOff && extension !== undefined) {
    steps.push(`Or say no: ${suggestion(options, "waiting", "--leave-off", refKey(extension))}`);
  }
  return [
    [styled(reason === "update" ? "cyan" : "yellow", WAIT_LABELS[reason]), sentenceOf(wait)],
    ...steps.map((step) => ["", styled("dim", step)]),
  ];
}

export async function waiting(options: WaitingOptions): Promise<Report> {
  const workspace = workspaceOf(options);
  if (options.leaveOff !== undefined) {
    await leaveOff(workspace, options.leaveOff);
  }
  const checks = options.updates ? await checkForUpdates(workspace, accessOf(options)) : undefined;
  const outdated = checks?.filter(({ status }) => status === "outdated");
  const queue = await readQueue(workspace, { outdated });
  const amount = queue.waiting.length;
  const heading = amount === 0 ? "Nothing waits" : count(amount, "thing waits", "things wait");
  const unchecked = `Look for updates too: ${suggestion(options, "waiting", "--updates")}`;
  return {
    json: { workspace: workspace.root, ...queue, updatesChecked: checks !== undefined },
    error: checks && failureOf(checks),
    lines: () => [
      `${heading} for you in ${workspace.name}.`,
      ...(amount === 0 ? [] : [""]),
      ...columns(queue.waiting.flatMap((wait) => rowsOf(wait, options))),
      ...section("Left off", queue.leftOff.map(sentenceOf)),
      ...(checks === undefined ? ["", unchecked] : []),
    ],
  };
}
