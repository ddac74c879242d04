import {
  type AddedServer,
  additionNotes,
  type RegistryServer,
} from "../../../shared/new-server.ts";
import { refKey } from "../../../shared/workspace.ts";
import { commit, propose, type Yes } from "../../engine/api/decide.ts";
import { searchServers as searchRegistry } from "../../engine/api/discover.ts";
import { canAsk } from "../ask.ts";
import {
  askConsent,
  type ConsentOptions,
  onlyReviews,
  pinnedConsent,
  pinRequired,
} from "../consent.ts";
import { type GlobalOptions, suggestion, usage, workspaceOf } from "../invocation.ts";
import { columns, section, shortened } from "../output/layout.ts";
import { reviewJson } from "../output/review.ts";
import { type Line, type Span, styled } from "../output/terminal.ts";
import { readPaste } from "../read-paste.ts";
import type { Report } from "../report.ts";
import { accessOf, contextOf } from "../source.ts";
import { install } from "./install.ts";

interface AddOptions extends ConsentOptions {
  name?: string;
  accept?: string;
}

const BUNDLE = /^(?!https?:).*\.(?:mcpb|dxt)$/i;
const CONFIG_FILE = /^[^\s{]+\.(?:jsonc?|toml)$/i;

function doneLines(added: AddedServer, options: AddOptions): Line[] {
  const { extension, server, vaulted, needed, approved } = added;
  const id = refKey(extension);
  const commands = [
    ...(approved ? [] : [["approve", id, `mcp:${server}`]]),
    ...needed.map((field) => ["credentials", "set", id, server, field]),
    ["tools", id, server],
  ];
  return [
    [styled("green", "Added"), ` ${extension.id} in ${workspaceOf(options).name}.`],
    ...(vaulted.length > 0 ? [`Saved in the vault: ${vaulted.join(", ")}.`] : []),
    ...section(
      "Before your agents can use it, run",
      commands.map((words) => suggestion(options, ...words)),
    ),
    ...section("Notes", options.accept === undefined ? [] : added.notes),
  ];
}

export async function addServer(words: string[], options: AddOptions): Promise<Report> {
  const [only] = words.length === 1 ? words : [];
  if (only !== undefined && BUNDLE.test(only)) {
    const accept = options.accept === undefined ? undefined : [options.accept];
    return install(only, { ...options, accept, as: options.name });
  }
  if (only !== undefined && CONFIG_FILE.test(only) && !only.includes("://")) {
    throw usage(
      "That is the name of a file.",
      "Give its text on standard input, as with `< file`.",
    );
  }
  const given =
    words.length === 0 ? await readPaste("the server's JSON or command") : (only ?? words);
  const context = contextOf(options, onlyReviews(options));
  const proposal = await propose(context, "addServer", { given, name: options.name });
  const { shown, addition } = proposal;
  if (context.onlyReads) {
    return { json: { ...reviewJson(shown.review), addition }, lines: () => [] };
  }
  async function ask(): Promise<Yes<"addServer">> {
    // The command is not repeated, since it may hold a secret.
    if (!canAsk(options)) {
      throw pinRequired("the review that --json prints");
    }
    const afterReview = section("Before you decide", additionNotes(addition));
    return {
      consent: await askConsent(shown, options, "Enable", { afterReview, beforeYes: () => [] }),
    };
  }
  const { accept } = options;
  const added = await commit(
    proposal,
    accept === undefined ? { ask } : { pinned: { consent: pinnedConsent(accept, options) } },
  );
  const { extension, ...rest } = added;
  return { json: { extensions: [extension], ...rest }, lines: () => doneLines(added, options) };
}

function serverCells({ name, ways, deprecated, description }: RegistryServer): Span[] {
  const facts = [ways.join(", ") || "cannot be added", deprecated && "deprecated"].filter(Boolean);
  return [`registry:${name}`, styled("dim", facts.join("; ")), shortened(description, 60)];
}

export async function searchServers(words: string[], options: GlobalOptions): Promise<Report> {
  const found = await searchRegistry(accessOf(options), words.join(" "));
  const more = found.hasMore ? ["The registry has more. Add a word to narrow the search."] : [];
  return {
    json: found,
    lines: () =>
      found.servers.length === 0
        ? ["No server matches. Start with one word of its name.", ...more]
        : [
            ...columns(found.servers.map(serverCells)),
            "",
            ...more,
            "Being listed is no approval. Review one: plugseal mcp add registry:<name>",
          ],
  };
}
