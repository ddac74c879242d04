import { type Client, ProtocolError, ProtocolErrorCode } from "@modelcontextprotocol/client";
import type { ServerText } from "../../../../shared/runtime.ts";
import { asPinned, definitionText } from "./definitions.ts";
import { DEFINITION_SIZE, LIST_SIZE, sizeInWords, TEXT_COUNT, TEXT_LIST_MS } from "./limits.ts";
import type { Supervisor } from "./supervisor.ts";

type Fields = Record<string, unknown>;

const SHARED_FIELDS = ["name", "title", "description", "icons", "_meta"];
const RESOURCE_FIELDS = [...SHARED_FIELDS, "mimeType", "annotations"];

const LISTS = [
  {
    kind: "prompt",
    capability: "prompts",
    method: "prompts/list",
    items: "prompts",
    key: "name",
    fields: [...SHARED_FIELDS, "arguments"],
  },
  {
    kind: "resource",
    capability: "resources",
    method: "resources/list",
    items: "resources",
    key: "uri",
    fields: ["uri", ...RESOURCE_FIELDS],
  },
  {
    kind: "template",
    capability: "resources",
    method: "resources/templates/list",
    items: "resourceTemplates",
    key: "uriTemplate",
    fields: ["uriTemplate", ...RESOURCE_FIELDS],
  },
] as const;

type List = (typeof LISTS)[number];

async function* paged(client: Client, { method, items }: List): AsyncGenerator<Fields> {
  const signal = AbortSignal.timeout(TEXT_LIST_MS);
  let params = {};
  for (let page = 0; page <= TEXT_COUNT; page++) {
    const result: Fields = await client.request({ method, params }, { signal });
    yield* result[items] as Fields[];
    if (!result.nextCursor) {
      return;
    }
    params = { cursor: result.nextCursor };
  }
}

/** A resource's size and date are left out, or each edit of its content would withhold it. */
function fieldsOf(item: Fields, { fields }: List): Fields {
  const picked = Object.fromEntries(fields.map((field) => [field, item[field]]));
  const annotations = picked.annotations && { ...picked.annotations, lastModified: undefined };
  return { ...picked, annotations };
}

/** What cannot be listed is logged and left out, since the tools do not depend on it. */
async function listOne(client: Client, list: List, supervisor: Supervisor): Promise<ServerText[]> {
  const texts: ServerText[] = [];
  let total = 0;
  try {
    for await (const item of paged(client, list)) {
      const definition = asPinned(fieldsOf(item, list), supervisor.redactor);
      total += definitionText(definition).length;
      if (total > LIST_SIZE || texts.length === TEXT_COUNT) {
        throw new Error(`They are more than ${TEXT_COUNT}, or over ${sizeInWords(LIST_SIZE)}.`);
      }
      texts.push({ kind: list.kind, name: String(definition[list.key]), definition });
    }
  } catch (error) {
    if (!(error instanceof ProtocolError && error.code === ProtocolErrorCode.MethodNotFound)) {
      const why = supervisor.describe(error).replace(/[\r\n]/g, " ");
      supervisor.log.add(`Plugseal could not list all of its ${list.kind}s: ${why}`);
    }
  }
  return texts;
}

function instructionsOf(client: Client, { redactor, log }: Supervisor): ServerText[] {
  const text = client.getInstructions() ?? "";
  if (text.length > DEFINITION_SIZE) {
    log.add(`Plugseal left out its instructions, which are over ${sizeInWords(DEFINITION_SIZE)}.`);
    return [];
  }
  return text
    ? [{ kind: "instructions", name: "", definition: { text: redactor.text(text) } }]
    : [];
}

/** A server's instructions, prompts, resources and templates, redacted. */
export async function listTexts(client: Client, supervisor: Supervisor): Promise<ServerText[]> {
  const declared = LISTS.filter(({ capability }) => client.getServerCapabilities()?.[capability]);
  const lists = await Promise.all(declared.map((list) => listOne(client, list, supervisor)));
  return [...instructionsOf(client, supervisor), ...lists.flat()];
}
