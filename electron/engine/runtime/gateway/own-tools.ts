import type { Contribution } from "../../../../shared/extension.ts";
import type { Operation } from "../../../../shared/permissions.ts";
import { GATEWAY_PREFIX } from "../../agents/tool-names.ts";
import { servedIn, type Workspace } from "../../base/workspace.ts";
import { readLedger } from "../../state/ledger.ts";
import { toolOperation } from "../providers/providers.ts";
import { Served } from "../served.ts";
import { builtInTool } from "../tools/built-in.ts";
import { type AgentCall, folded, namesInGateway } from "./routes.ts";

/** Undefined unless the name fits exactly one plugin. */
function ownerOf(caller: Workspace, name: string): string | undefined {
  const ids = servedIn(caller)
    .flatMap((workspace) => [...readLedger(workspace).records.values()])
    .filter(({ kind, enabled }) => kind === "plugin" && enabled)
    .map(({ id }) => id)
    .filter((id) => name.startsWith(folded(`${GATEWAY_PREFIX}${id}__`)));
  return new Set(ids).size === 1 ? ids[0] : undefined;
}

/** What the gateway would decide, if the call is of an alias, a local tool or a native one. */
export async function ownOperations(caller: Workspace, call: AgentCall): Promise<Operation[]> {
  const name = folded(call.tool);
  const id = ownerOf(caller, name);
  if (id === undefined) {
    return [];
  }
  const sealed = await new Served(caller).require({ kind: "plugin", id });

  function operationOf(each: Contribution): Operation | undefined {
    if (!("name" in each)) {
      return undefined;
    }
    const names = namesInGateway({ kind: each.kind, parts: [sealed.id, each.name] });
    if (!names.map(folded).includes(name)) {
      return undefined;
    }
    return each.kind === "tool"
      ? builtInTool(each.target).prepare(call.input ?? {}, caller).operation
      : toolOperation(sealed, each.name);
  }
  return sealed.content.extension.contributions.flatMap((each) => operationOf(each) ?? []);
}
