import type { Asker, ToolList } from "../../../shared/runtime.ts";
import { askerEffect, textLabel, withheldInWords } from "../../../shared/server-list.ts";
import { count } from "../../../shared/wording.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { withRuntime } from "../../engine/api/run.ts";
import { ask, canAsk } from "../ask.ts";
import { type GlobalOptions, suggestion, usage } from "../invocation.ts";
import { diffLines } from "../output/changes-text.ts";
import { columns, section, shortened } from "../output/layout.ts";
import { type Line, print } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface ToolsOptions extends GlobalOptions {
  accept?: string;
  asks?: Asker;
}

function toolLines({ offered, withheld, texts, withheldTexts, asks, always }: ToolList): Line[] {
  const rows = offered.map(({ name, description = "" }) => [name, shortened(description, 70)]);
  const changes = [
    ...withheld.map(({ tool, ...rest }) => ({ label: tool.name, ...rest })),
    ...withheldTexts.map(({ text, ...rest }) => ({ label: textLabel(text), ...rest })),
  ];
  return [
    `${count(offered.length, "tool")} offered, ${withheld.length} withheld.`,
    ...(offered.length > 0 ? [askerEffect(asks)] : []),
    ...section("Offered", columns(rows)),
    ...section("Also offered", texts.map(textLabel)),
    ...section("Always allowed", always),
    ...changes.flatMap(({ label, change, diff }) =>
      section(`${label} (${change}, withheld)`, diffLines({ type: "text", hunks: diff })),
    ),
  ];
}

/** Who asks is chosen once, and stays until `--asks` changes it. */
async function askHere(
  list: ToolList,
  chosen: Asker | undefined,
): Promise<{ hash: string; asks?: Asker } | undefined> {
  const { hash } = list;
  const isWithheld = withheldInWords(list) !== undefined;
  if (!isWithheld && chosen === undefined) {
    return undefined;
  }
  print([...toolLines(list), ...(chosen ? ["", `From now on: ${askerEffect(chosen)}`] : [])]);
  if (!(await ask(isWithheld ? "Offer these tools to your agents?" : "Go ahead?"))) {
    return undefined;
  }
  if (chosen !== undefined || list.asks !== undefined) {
    return { hash, asks: chosen };
  }
  print(["", `Yes: ${askerEffect("agent")}`, `No: ${askerEffect("plugseal")}`]);
  return {
    hash,
    asks: (await ask("Should your agent ask, in place of Plugseal?")) ? "agent" : "plugseal",
  };
}

/** Starts a server and lists its tools. What is new or changed is approved by the list's hash. */
export async function tools(
  name: string,
  serverName: string,
  options: ToolsOptions,
): Promise<Report> {
  const { accept, asks } = options;
  if (asks !== undefined && accept === undefined && !canAsk(options)) {
    const hint = `\`${suggestion(options, "tools", name, serverName, "--json")}\` shows the hash.`;
    throw usage("Outside a terminal, --asks goes with --accept.", hint);
  }
  const context = contextOf(options);
  const list = await withRuntime(context.workspace, {}, async (runtime) => {
    const proposal = await propose(context, "approveTools", { runtime, name, server: serverName });
    if (accept !== undefined) {
      return commit(proposal, { pinned: { hash: accept, asks } });
    }
    const yes = canAsk(options) ? await askHere(proposal.list, asks) : undefined;
    return yes === undefined ? proposal.list : commit(proposal, { pinned: yes });
  });
  const command = suggestion(options, "tools", name, serverName, "--accept", list.hash);
  const choice = "Add --asks agent or --asks plugseal, to choose which of them asks before a call.";
  const advice = withheldInWords(list)
    ? ["", "To approve:", `  ${command}`, ...(list.asks ? [] : [choice])]
    : [];
  return { json: list, lines: () => [...toolLines(list), ...advice] };
}
