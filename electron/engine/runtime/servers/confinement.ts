import { join } from "node:path";
import type { CallToolResult } from "@modelcontextprotocol/client";
import { blank, type Hint, hintText, joinHints, suggestIn } from "../../../../shared/hint.ts";
import { dataFolder } from "../../delivery/whole/data-folder.ts";
import { dataPath } from "../../state/store.ts";
import type { Server } from "../../trust/approved.ts";
import { type Cause, likelyCause } from "../confinement/cause.ts";
import { withRefusals } from "../confinement/hosts/refused.ts";
import type { Scope } from "../confinement/view.ts";

/** Undefined for a server that was not approved as confined. */
export function scopeOf({ sealed, access }: Server, project: string): Scope | undefined {
  if (!access?.confined) {
    return undefined;
  }
  return {
    access,
    project,
    home: sealed.workspace.home,
    code: [sealed.folder],
    data: [dataFolder(sealed)],
    // Beside its data and not in it, where it could put a link in place of one of these folders.
    ownHome: join(dataPath(sealed), "../../homes", sealed.id),
  };
}

function stepFor({ sealed, contribution }: Server, { text, words }: Cause): Hint {
  const scope = sealed.workspace.personal ? sealed.workspace : undefined;
  const sentences = `It is confined, and ${text}. Only if you trust it with more, widen its access.`;
  return suggestIn(scope, sentences, "approve", sealed, `mcp:${contribution.name}`, ...words);
}

/** The cause and the step, if what a server said points at its confinement. */
export function confinementHint(server: Server, said: string): Hint | undefined {
  const cause = server.access?.confined ? likelyCause(said, server.access) : undefined;
  return cause && stepFor(server, cause);
}

export function withLikelyCause(
  server: Server,
  result: CallToolResult,
  logged: () => string[],
): CallToolResult {
  if (!result.isError) {
    return result;
  }
  const said = result.content.map((each) => ("text" in each ? each.text : ""));
  const hint = confinementHint(server, withRefusals(said.join("\n"), logged()));
  if (hint === undefined) {
    return result;
  }
  const text = `From Plugseal, about this server, for the user to decide. ${hintText(hint)}`;
  return { ...result, content: [...result.content, { type: "text", text }] };
}

/** For a server that ended by itself, which confinement can cause without a word of it. */
export function endingHint(server: Server, log: string, otherwise: Hint): Hint {
  if (!server.access?.confined) {
    return otherwise;
  }
  const words = ["--allow-read", blank("path")];
  const guess = stepFor(server, { text: "may need a path that is hidden from it", words });
  return confinementHint(server, log) ?? joinHints(otherwise, guess);
}
