import type { Client, Tool } from "@modelcontextprotocol/client";
import type { ToolDefinition } from "../../../../shared/runtime.ts";
import { quoteName } from "../../base/config/problem.ts";
import { DEFINITION_SIZE, LIST_SIZE, sizeInWords, TOOL_COUNT } from "./limits.ts";
import type { Redactor } from "./redact.ts";

export interface ListedTool {
  /** Redacted, and all that is approved or shown. */
  definition: ToolDefinition;
  /** For calling it. With no output schema, whose patterns would run in this process. */
  original: Pick<Tool, "name" | "inputSchema">;
  /** One of three fixed words, so it is passed on without being pinned. */
  execution: Tool["execution"];
}

export function definitionText(definition: object): string {
  return `${JSON.stringify(definition, null, 2)}\n`;
}

/** Redacted, and the same as it will be when it is read back from the approved list. */
export function asPinned<Fields>(fields: Fields, redactor: Redactor): Fields {
  return JSON.parse(JSON.stringify(redactor.definition(fields)));
}

function definitionOf(tool: Tool, redactor: Redactor): ToolDefinition {
  const { name, title, description, inputSchema, outputSchema, annotations, icons, _meta } = tool;
  const fields = { name, title, description, inputSchema, outputSchema, annotations, icons, _meta };
  return asPinned(fields, redactor);
}

async function* pagedTools(client: Client): AsyncGenerator<Tool> {
  let params = {};
  for (let page = 0; page <= TOOL_COUNT; page++) {
    const { tools, nextCursor } = await client.request({ method: "tools/list", params });
    yield* tools;
    if (!nextCursor) {
      return;
    }
    params = { cursor: nextCursor };
  }
  throw new Error("Its list has no last page.");
}

/** Stops at the first limit that is passed, and throws. */
export async function listTools(client: Client, redactor: Redactor): Promise<ListedTool[]> {
  const listed: ListedTool[] = [];
  let total = 0;
  for await (const tool of client.getServerCapabilities()?.tools ? pagedTools(client) : []) {
    const definition = definitionOf(tool, redactor);
    const size = definitionText(definition).length;
    total += size;
    const original = { name: tool.name, inputSchema: tool.inputSchema };
    const taskSupport = tool.execution?.taskSupport;
    listed.push({ definition, original, execution: taskSupport && { taskSupport } });
    if (size > DEFINITION_SIZE) {
      const name = quoteName(definition.name);
      throw new Error(`The definition of ${name} is over ${sizeInWords(DEFINITION_SIZE)}.`);
    }
    if (total > LIST_SIZE) {
      throw new Error(`Their definitions are over ${sizeInWords(LIST_SIZE)} in all.`);
    }
    if (listed.length > TOOL_COUNT) {
      throw new Error(`It has more than ${TOOL_COUNT}.`);
    }
  }
  return listed;
}
