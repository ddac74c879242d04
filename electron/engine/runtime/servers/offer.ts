import { statSync, unwatchFile, watchFile } from "node:fs";
import type { Client } from "@modelcontextprotocol/client";
import type { ServerText, ToolList } from "../../../../shared/runtime.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import { approvedToolsPath, readApprovedTools } from "../../trust/approved-tools.ts";
import { approveFirstList } from "./approved-tools.ts";
import { compareWithApproved, type Listing } from "./compare.ts";
import { type ListedTool, listTools } from "./definitions.ts";
import { START_MS } from "./limits.ts";
import { Refresher } from "./refresher.ts";
import type { Supervisor } from "./supervisor.ts";
import { listTexts } from "./texts.ts";

const APPROVAL_POLL_MS = 1000;

/** Equal for two lists that a client cannot tell apart. */
function outline({ hash, offered, texts }: ToolList): string {
  return JSON.stringify([hash, offered.map(({ name }) => name), texts.map(({ name }) => name)]);
}

/** What a running server may offer, as its lists and what is approved change. */
export class Offer {
  readonly #server: Approved<Server>;
  readonly #client: Client;
  readonly #supervisor: Supervisor;
  readonly #approvedPath: string;
  readonly #toolList = new Refresher(
    () => this.#fetchTools(),
    () => this.#notice(),
  );
  readonly #textLists = new Refresher(
    () => this.#fetchTexts(),
    () => this.#notice(),
  );
  #onChange: (() => void) | undefined;
  #tools: ListedTool[] = [];
  #texts: ServerText[] = [];
  #list: ToolList = compareWithApproved({ tools: [], texts: [] }, undefined);
  #callable = new Map<string, ListedTool["original"]>();
  #approvedStamp: string | undefined;

  constructor(server: Approved<Server>, client: Client, supervisor: Supervisor) {
    this.#server = server;
    this.#client = client;
    this.#supervisor = supervisor;
    this.#approvedPath = approvedToolsPath(server);
  }

  /** Reads the first list. `onChange` hears of everything after that. */
  async open(onChange?: () => void): Promise<void> {
    const client = this.#client;
    client.setNotificationHandler("notifications/tools/list_changed", () => this.#toolList.queue());
    for (const list of ["prompts", "resources"] as const) {
      client.setNotificationHandler(`notifications/${list}/list_changed`, () =>
        this.#textLists.queue(),
      );
    }
    const { tools, prompts, resources } = client.getServerCapabilities() ?? {};
    const changing = {
      toolsListChanged: tools?.listChanged,
      promptsListChanged: prompts?.listChanged,
      resourcesListChanged: resources?.listChanged,
    };
    if (client.getProtocolEra() === "modern" && Object.values(changing).some(Boolean)) {
      await client.listen(changing);
    }
    this.#toolList.start();
    this.#textLists.start();
    await approveFirstList(this.#server, await this.listing());
    await this.list();
    this.#onChange = onChange;
    this.#watchApproval();
  }

  /** Whether approved or not. */
  async listing(): Promise<Listing> {
    await this.#settled(this.#textLists, this.#toolList);
    return this.#listing();
  }

  async list(): Promise<ToolList> {
    await this.#settled(this.#textLists, this.#toolList);
    this.#compare();
    return this.#list;
  }

  /** Undefined for a tool that is withheld or unknown. */
  async find(name: string): Promise<ListedTool["original"] | undefined> {
    await this.#settled(this.#toolList);
    this.#compare();
    return this.#callable.get(name);
  }

  #listing(): Listing {
    return { tools: this.#tools.map((tool) => tool.definition), texts: this.#texts };
  }

  async #settled(...lists: Refresher[]): Promise<void> {
    for (const list of lists) {
      await list.settled;
    }
    this.#supervisor.assertRunning();
  }

  async #fetchTexts(): Promise<void> {
    this.#texts = await listTexts(this.#client, this.#supervisor);
    this.#approvedStamp = undefined;
  }

  async #fetchTools(): Promise<void> {
    const tooSlow = `did not list its tools within ${START_MS / 1000} seconds.`;
    const timer = setTimeout(() => this.#supervisor.fail(tooSlow), START_MS);
    try {
      this.#tools = await listTools(this.#client, this.#supervisor.redactor);
      this.#approvedStamp = undefined;
    } catch (error) {
      this.#supervisor.fail(`could not list its tools: ${this.#supervisor.describe(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Another process may approve the list. */
  #watchApproval(): void {
    const listener = (): void => this.#notice();
    this.#supervisor.assertRunning();
    watchFile(this.#approvedPath, { persistent: false, interval: APPROVAL_POLL_MS }, listener);
    this.#supervisor.ended.addEventListener("abort", () =>
      unwatchFile(this.#approvedPath, listener),
    );
  }

  #notice(): void {
    try {
      this.#compare();
    } catch {
      // A file that cannot be read is reported by the next list or call, which reads it again.
    }
  }

  /** Costs one `stat` unless the list or the approval changed. Each write makes a new file. */
  #compare(): void {
    const file = statSync(this.#approvedPath, { throwIfNoEntry: false });
    const stamp = `${file?.ino} ${file?.ctimeMs} ${file?.size}`;
    if (stamp === this.#approvedStamp) {
      return;
    }
    const before = outline(this.#list);
    const pins = readApprovedTools(this.#server);
    const saved = pins && { ...pins, tools: this.#supervisor.redactor.saved(pins.tools) };
    const list = compareWithApproved(this.#listing(), saved);
    const listed = new Map(this.#tools.map((tool) => [tool.definition.name, tool]));
    const offered = list.offered.map((tool) => {
      const execution = listed.get(tool.name)?.execution;
      return { ...tool, ...(execution && { execution }) };
    });
    this.#list = { ...list, offered };
    this.#approvedStamp = stamp;
    const names = new Set(offered.map(({ name }) => name));
    const callable = [...listed].filter(([name]) => names.has(name));
    this.#callable = new Map(callable.map(([name, { original }]) => [name, original]));
    if (before !== outline(this.#list)) {
      this.#onChange?.();
    }
  }
}
