import type { CallToolResult } from "@modelcontextprotocol/client";
import { blank, type Hint, hintText, joinHints } from "../../../../shared/hint.ts";
import type { Code, Server } from "../../trust/approved.ts";
import { hintFor, stepFor } from "../confinement/approved-code.ts";
import { withRefusals } from "../confinement/hosts/refused.ts";
import { sealedCopyHint } from "./starting-folder.ts";

export { scopeOf } from "../confinement/approved-code.ts";

function asCode({ sealed, contribution, access }: Server): Code {
  return { sealed, boundary: `mcp:${contribution.name}`, access };
}

/** The cause and the step, if what a server said points at its confinement. */
export function confinementHint(server: Server, said: string): Hint | undefined {
  const { site } = server;
  return sealedCopyHint(server, said) ?? hintFor(asCode(server), said, site?.project, site);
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
  const guess = stepFor(asCode(server), { text: "may need a path that is hidden from it", words });
  return confinementHint(server, log) ?? joinHints(otherwise, guess);
}
