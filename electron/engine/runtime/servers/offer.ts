import { statSync, unwatchFile, watchFile } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/client";
import type { ToolList } from "../../../../shared/runtime.ts";
import type { Approved, Server } from "../../trust/approved.ts";
import { approvedToolsPath, readApprovedTools } from "../../trust/approved-tools.ts";
import { approveFirstList, compareWithApproved } from "./approved-tools.ts";
import { type ListedTool, listTools } from "./definitions.ts";
import { START_MS } from "./limits.ts";
import type { Supervisor } from "./supervisor.ts";

/** Changes come in bursts, and a server must not keep us listing without pause. */
const RELIST_PAUSE_MS = 100;
const APPROVAL_POLL_MS = 1000;

/** Which tools of a running server may be called, as its list and what is approved change. */
export class Offer {
  readonly #server: Approved<Server>;
  readonly #client: Client;
  readonly #supervisor: Supervisor;
  readonly #approvedPath: string;
  #onChange: (() => void) | undefined;
  #listed: ListedTool[] = [];
  #list: ToolList = { offered: [], withheld: [], hash: "" };
  #callable = new Map<string, ListedTool["original"]>();
  #approvedStamp: string | undefined;
  #listing: Promise<void> = Promise.resolve();
  #isListingQueued = false;

  constructor(server: Approved<Server>, client: Client, supervisor: Supervisor) {
    this.#server = server;
    this.#client = client;
    this.#supervisor = supervisor;
    this.#approvedPath = approvedToolsPath(server);
  }

  /** Reads the first list. `onChange` hears of everything after that. */
  async open(onChange?: () => void): Promise<void> {
    const client = this.#client;
    client.setNotificationHandler("notifications/tools/list_changed", () => this.#queueListing());
    if (
      client.getProtocolEra() === "modern" &&
      client.getServerCapabilities()?.tools?.listChanged
    ) {
      await client.listen({ toolsListChanged: true });
    }
    this.#listing = this.#listing.then(() => this.#fetchList());
    await this.#settled();
    const definitions = this.#listed.map((tool) => tool.definition);
    await approveFirstList(this.#server, definitions);
    await this.list();
    this.#onChange = onChange;
    this.#watchApproval();
  }

  async list(): Promise<ToolList> {
    await this.#settled();
    this.#compare();
    return this.#list;
  }

  /** Undefined for a tool that is withheld or unknown. */
  async find(name: string): Promise<ListedTool["original"] | undefined> {
    await this.list();
    return this.#callable.get(name);
  }

  async #settled(): Promise<void> {
    await this.#listing;
    this.#supervisor.assertRunning();
  }

  async #fetchList(): Promise<void> {
    const tooSlow = `did not list its tools within ${START_MS / 1000} seconds.`;
    const timer = setTimeout(() => this.#supervisor.fail(tooSlow), START_MS);
    try {
      this.#listed = await listTools(this.#client, this.#supervisor.redactor);
      this.#approvedStamp = undefined;
    } catch (error) {
      this.#supervisor.fail(`could not list its tools: ${this.#supervisor.describe(error)}`);
    } finally {
      clearTimeout(timer);
    }
  }

  /** Calls wait from this moment, so that none reaches a tool that is about to be withheld. */
  #queueListing(): void {
    if (this.#isListingQueued) {
      return;
    }
    this.#isListingQueued = true;
    this.#listing = this.#listing.then(async () => {
      await sleep(RELIST_PAUSE_MS);
      this.#isListingQueued = false;
      await this.#fetchList();
      this.#notice();
    });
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
    const before = this.#list;
    const definitions = this.#listed.map((tool) => tool.definition);
    const approved = this.#supervisor.redactor.saved(readApprovedTools(this.#server) ?? []);
    this.#list = compareWithApproved(definitions, approved);
    this.#approvedStamp = stamp;
    const offered = new Set(this.#list.offered);
    const callable = this.#listed.filter((tool) => offered.has(tool.definition));
    this.#callable = new Map(callable.map((tool) => [tool.definition.name, tool.original]));
    const isSame =
      before.hash === this.#list.hash &&
      before.offered.length === this.#callable.size &&
      before.offered.every(({ name }) => this.#callable.has(name));
    if (!isSame) {
      this.#onChange?.();
    }
  }
}
