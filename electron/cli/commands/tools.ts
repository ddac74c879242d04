import type { ToolList } from "../../../shared/runtime.ts";
import { count } from "../../../shared/wording.ts";
import { commit, propose } from "../../engine/api/decide.ts";
import { withRuntime } from "../../engine/api/run.ts";
import { ask, canAsk } from "../ask.ts";
import { type GlobalOptions, suggestion } from "../invocation.ts";
import { diffLines } from "../output/changes-text.ts";
import { columns, section, shortened } from "../output/layout.ts";
import { type Line, print } from "../output/terminal.ts";
import type { Report } from "../report.ts";
import { contextOf } from "../source.ts";

interface ToolsOptions extends GlobalOptions {
  accept?: string;
}

function toolLines({ offered, withheld }: ToolList): Line[] {
  const rows = offered.map(({ name, description = "" }) => [name, shortened(description, 70)]);
  return [
    `${count(offered.length, "tool")} offered, ${withheld.length} withheld.`,
    ...section("Offered", columns(rows)),
    ...withheld.flatMap(({ tool, change, diff }) =>
      section(`${tool.name} (${change}, withheld)`, diffLines({ type: "text", hunks: diff })),
    ),
  ];
}

/** Starts a server and lists its tools. Those that are new or changed are approved by the list's hash. */
export async function tools(
  name: string,
  serverName: string,
  options: ToolsOptions,
): Promise<Report> {
  const context = contextOf(options);
  const list = await withRuntime(context.workspace, {}, async (runtime) => {
    const proposal = await propose(context, "approveTools", { runtime, name, server: serverName });
    let { accept } = options;
    if (accept === undefined && proposal.list.withheld.length > 0 && canAsk(options)) {
      print(toolLines(proposal.list));
      accept = (await ask("Offer these tools to your agents?")) ? proposal.list.hash : undefined;
    }
    return accept === undefined ? proposal.list : commit(proposal, { pinned: accept });
  });
  const command = suggestion(options, "tools", name, serverName, "--accept", list.hash);
  const advice = list.withheld.length > 0 ? ["", "To approve:", `  ${command}`] : [];
  return { json: list, lines: () => [...toolLines(list), ...advice] };
}
