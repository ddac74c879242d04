import type { EditEffect, RulesEdit, RulesReview } from "../../../../shared/permissions.ts";
import type { Asker, ToolList } from "../../../../shared/runtime.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { editEffect, editRules } from "../../trust/policy/edit.ts";
import { approveRules, reviewRules } from "../../trust/policy/project-rules.ts";
import type { Context, Plan } from "../decide.ts";

/** Lets a project's file loosen the user's rules. The answer is its digest. */
export function planRules(
  { workspace }: Context,
  file: string,
): Plan<string, RulesReview> & { show(): RulesReview } {
  return {
    show: () => reviewRules(workspace, file),
    carryOut: (digest) => approveRules(workspace, file, digest),
  };
}

/** The answer says whether a person agreed to loosen anything. */
export function planRulesEdit(
  { workspace }: Context,
  edit: RulesEdit,
): Plan<boolean, EditEffect> & { effect: EditEffect } {
  return {
    effect: editEffect(workspace, edit),
    carryOut: (mayLoosen) => editRules(workspace, edit, mayLoosen),
  };
}

interface ToolsIntent {
  runtime: Runtime;
  name: string;
  server: string;
}

export interface ToolsYes {
  /** Of the list. */
  hash: string;
  /** Without it, the earlier choice stays. */
  asks?: Asker;
}

/** Starts the server, to list its tools. */
export async function planTools(
  _context: Context,
  { runtime, name, server }: ToolsIntent,
): Promise<Plan<ToolsYes, ToolList> & { list: ToolList }> {
  return {
    list: await runtime.toolsOf(await runtime.server(name, server)),
    async carryOut({ hash, asks }): Promise<ToolList> {
      const approved = await runtime.server(name, server);
      return runtime.approveTools(approved, hash, asks);
    },
  };
}
