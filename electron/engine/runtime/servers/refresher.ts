import { setTimeout as sleep } from "node:timers/promises";

/** Changes come in bursts, and a server must not keep us listing without pause. */
const RELIST_PAUSE_MS = 100;

/** One list that is fetched again when the server says that it changed. */
export class Refresher {
  readonly #fetch: () => Promise<void>;
  readonly #onFetched: () => void;
  #isQueued = false;
  settled: Promise<void> = Promise.resolve();

  constructor(fetch: () => Promise<void>, onFetched: () => void) {
    this.#fetch = fetch;
    this.#onFetched = onFetched;
  }

  start(): void {
    this.settled = this.settled.then(this.#fetch);
  }

  /** Calls wait from this moment, so that none reaches what is about to be withheld. */
  queue(): void {
    if (this.#isQueued) {
      return;
    }
    this.#isQueued = true;
    this.settled = this.settled.then(async () => {
      await sleep(RELIST_PAUSE_MS);
      this.#isQueued = false;
      await this.#fetch();
      this.#onFetched();
    });
  }
}
