import type { ExtensionRef } from "../../../../shared/extension.ts";
import type { CallInput } from "../../../../shared/ipc.ts";
import type { ServerTest } from "../../../../shared/ipc-results.ts";
import type { CredentialStatus } from "../../../../shared/runtime.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Workspace } from "../../base/workspace.ts";
import { journalRefusals } from "../../state/journal/journal.ts";
import { clearCredential, listCredentials, setCredential } from "../credentials.ts";
import type { Confirm } from "../question.ts";
import type { NetworkHost } from "./network.ts";
import type { ServerTests } from "./server-tests.ts";

export interface ServersHost extends Pick<NetworkHost, "proxyFor"> {
  confirm: Confirm;
  serversChanged(): void;
}

/** A plugin's Servers tab: its credentials, and the servers under test. */
export class Servers {
  readonly #workspace: Workspace;
  readonly #host: ServersHost;
  #tests: Promise<ServerTests> | undefined;

  constructor(workspace: Workspace, host: ServersHost) {
    this.#workspace = workspace;
    this.#host = host;
  }

  listCredentials(ref: ExtensionRef): Promise<CredentialStatus[]> {
    return listCredentials(this.#workspace, refKey(ref));
  }

  async setCredential({ ref, server, field, value }: CallInput<"setCredential">): Promise<null> {
    await journalRefusals(this.#workspace, "credentials set", () =>
      setCredential(this.#workspace, refKey(ref), server, field, value),
    );
    return this.#stopStale({ ref, server });
  }

  async clearCredential({ ref, server, field }: CallInput<"clearCredential">): Promise<null> {
    await clearCredential(this.#workspace, refKey(ref), server, field);
    return this.#stopStale({ ref, server });
  }

  /** The runtime and the MCP client are loaded on first use, so that the window opens sooner. */
  tests(): Promise<ServerTests> {
    this.#tests ??= import("./server-tests.ts").then(
      (loaded) => new loaded.ServerTests(this.#workspace, this.#host),
    );
    return this.#tests;
  }

  async readTest(target: CallInput<"getServerTest">): Promise<ServerTest> {
    return (await this.#tests)?.read(target) ?? { log: [] };
  }

  async close(): Promise<void> {
    await (await this.#tests)?.close();
  }

  /** A running server still holds the value that it started with. */
  async #stopStale(target: CallInput<"stopServer">): Promise<null> {
    await (await this.#tests)?.stop(target);
    return null;
  }
}
