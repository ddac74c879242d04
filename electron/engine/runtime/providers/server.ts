import { hintText, suggest } from "../../../../shared/hint.ts";
import type { ToolDefinition, ToolList } from "../../../../shared/runtime.ts";
import { withheldInWords } from "../../../../shared/server-list.ts";
import { refKey } from "../../../../shared/workspace.ts";
import { type Approved, approvedServers, type Server, serversOf } from "../../trust/approved.ts";
import type { Runtime } from "../runtime.ts";
import { listedMeanwhile } from "../sign-in/listed-meanwhile.ts";
import {
  type OfferedTool,
  START_GRACE_MS,
  settlesWithin,
  type ToolEvents,
  type ToolProvider,
  warnOf,
} from "./provider.ts";
import { serverCall } from "./server-call.ts";

/** The starts whose end will be announced. */
const awaited = new WeakSet<Promise<unknown>>();

export async function isUp(
  server: Approved<Server>,
  { pool }: Runtime,
  events: ToolEvents,
): Promise<boolean> {
  const starting = pool.connect(server);
  const isInTime = await settlesWithin(Math.max(0, START_GRACE_MS - pool.ageOf(server)), starting);
  if (!isInTime && !awaited.has(starting)) {
    awaited.add(starting);
    starting.then(events.onChange, (error) => warnOf(events, error));
  }
  return isInTime;
}

export function warnOfWithheld(
  { sealed, contribution }: Server,
  list: ToolList,
  events: ToolEvents,
): void {
  const amount = withheldInWords(list);
  if (amount !== undefined) {
    const what = `${amount} of ${sealed.id} withheld until you approve the list.`;
    events.warn(hintText(suggest(`${what} Read it.`, "tools", sealed, contribution.name)));
  }
}

async function toolsOf(
  server: Approved<Server>,
  runtime: Runtime,
  events: ToolEvents,
): Promise<OfferedTool[]> {
  const { id } = server.sealed;
  const { name } = server.contribution;
  const offer = (tool: string, definition?: ToolDefinition): OfferedTool => ({
    kind: "server",
    parts: [id, name, tool],
    definition,
    prepare: serverCall(server.sealed, name, tool),
  });
  try {
    if (!(await isUp(server, runtime, events))) {
      return [];
    }
    const list = await runtime.toolsOf(server);
    const { offered, withheld } = list;
    warnOfWithheld(server, list, events);
    const withheldNames = new Set(withheld.map(({ tool }) => tool.name));
    return [
      ...offered.map((tool) => offer(tool.name, tool)),
      ...[...withheldNames].map((tool) => offer(tool)),
    ];
  } catch (error) {
    warnOf(events, error);
    return listedMeanwhile(server, error).map((tool) => offer(tool.name, tool));
  }
}

/** The approved tools of MCP servers, each named `<server>__<tool>`. */
export const serverProvider: ToolProvider = {
  list: async (served, runtime, events, received) => {
    const lists = served
      .flatMap(approvedServers)
      .filter(({ sealed, contribution }) => !received?.hasServer(sealed.id, contribution.name))
      .map((server) => toolsOf(server, runtime, events));
    return (await Promise.all(lists)).flat();
  },
  find: (sealed, name) => {
    const server = serversOf(sealed.content).find((each) =>
      name.startsWith(`${each.name}__`),
    )?.name;
    return server === undefined
      ? undefined
      : { type: "reply", prepare: serverCall(sealed, server, name.slice(`${server}__`.length)) };
  },
  guess: (sealed, name) => {
    const [only, ...others] = serversOf(sealed.content);
    return only === undefined || others.length > 0
      ? undefined
      : { type: "reply", prepare: serverCall(sealed, only.name, name) };
  },
  unlisted: async (sealed, name, runtime) => {
    const [server = "", ...rest] = name.split("__");
    if (rest.length === 0 || !serversOf(sealed.content).some((each) => each.name === server)) {
      return undefined;
    }
    const tool = rest.join("__");
    const { offered } = await runtime.toolsOf(await runtime.server(refKey(sealed), server));
    return offered.some((each) => each.name === tool)
      ? serverCall(sealed, server, tool)
      : undefined;
  },
};
