export interface Contender {
  label: string;
  run(): void;
}

export interface Pair {
  subject: Contender;
  baseline: Contender;
}

/** A speed target, as a ratio of two things timed in the same run. */
export interface Benchmark {
  /** The highest acceptable ratio of the subject's time to the baseline's. */
  target: number;
  /** Not timed. The folder is empty, and is deleted afterwards. */
  prepare(folder: string): Pair;
}
