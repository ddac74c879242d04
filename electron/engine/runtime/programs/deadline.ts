/** A timer that can stand still, for time that is not the guest's to answer for. */
export class Deadline {
  readonly #onMissed: () => void;
  #leftMs: number;
  #since = 0;
  #pauses = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(ms: number, onMissed: () => void) {
    this.#leftMs = ms;
    this.#onMissed = onMissed;
    this.#run();
  }

  async pausedFor<Result>(work: Promise<Result>): Promise<Result> {
    this.#pause();
    try {
      return await work;
    } finally {
      this.#pauses -= 1;
      if (this.#pauses === 0) {
        this.#run();
      }
    }
  }

  /** A pause that never ends. */
  clear(): void {
    this.#pause();
  }

  #run(): void {
    this.#since = performance.now();
    this.#timer = setTimeout(this.#onMissed, Math.max(0, this.#leftMs));
  }

  #pause(): void {
    if (this.#pauses === 0) {
      clearTimeout(this.#timer);
      this.#leftMs -= performance.now() - this.#since;
    }
    this.#pauses += 1;
  }
}
