import { type Access, newAccess } from "../../engine/api/access.ts";
import type { Host } from "./host.ts";

/** The window's way to the network. The token lives here, in memory, and nowhere else. */
export class Network {
  readonly #access: Access;
  #controller = new AbortController();

  constructor(host: Host) {
    this.#access = newAccess({
      signal: this.#controller.signal,
      onProgress: (progress) => host.showProgress(progress),
      proxyFor: (url) => host.proxyFor(url),
    });
  }

  /** Call it as each piece of work starts. It is always the same object, which scans hold on to. */
  begin(): Access {
    if (this.#controller.signal.aborted) {
      this.#controller = new AbortController();
      this.#access.signal = this.#controller.signal;
    }
    return this.#access;
  }

  cancel(): null {
    this.#controller.abort();
    return null;
  }

  get hasToken(): boolean {
    return this.#access.gitHubToken !== undefined;
  }

  setToken(token: string | null): null {
    this.#access.gitHubToken = newAccess({ gitHubToken: token ?? undefined }).gitHubToken;
    return null;
  }
}
