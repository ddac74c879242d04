import { Refusal } from "../../../../shared/failure.ts";
import { hintText } from "../../../../shared/hint.ts";
import { noteRefusal } from "../../state/journal/journal.ts";
import { runsApprovingCommand } from "../tools/approving-commands.ts";
import { textIn } from "./event.ts";
import type { HookCall } from "./select.ts";
import type { Verdict } from "./verdict.ts";

/** An agent must not approve things for itself. */
export function judgeCommand({ workspace, event }: HookCall, command: string): Verdict {
  if (!runsApprovingCommand(command)) {
    return {};
  }
  const refusal = new Refusal(
    "denied",
    "An agent may run only Plugseal's read-only commands, such as list, review and verify.",
    "Ask the user to run this in their own terminal, or to use the app.",
  );
  noteRefusal(workspace, "hook", refusal.about({ tool: textIn(event, "tool_name") }));
  return { denial: `${refusal.message} ${hintText(refusal.hint)}` };
}
