export interface Contender {
  label: string;
  /** Before each run, and not timed. */
  reset?(): unknown;
  run(): unknown;
}

export interface Pair {
  subject: Contender;
  baseline: Contender;
  /** A bare script that does only the reading, hashing or writing. It is timed in the same run. */
  floor?: Contender;
  finish?(): Promise<unknown>;
}

/** The most that the subject may take: a multiple of the baseline's time, so much more, or so much. */
export type Target = { ratio: number } | { extraMs: number } | { ms: number };

/** A speed target, between two things that are timed in the same run. */
export interface Benchmark {
  target: Target;
  /** A second target, against the floor. */
  floorTarget?: Target;
  rounds: number;
  /** Not timed. The folder is empty, and is deleted afterwards. */
  prepare(folder: string): Pair | Promise<Pair>;
}

export interface Reading {
  label: string;
  value: number;
  /** Of a bare script: printed beside the others, and not held to the limit. */
  isFloor?: boolean;
}

/** A limit that the highest of some readings must stay under. */
export interface Ceiling {
  most: number;
  unit: string;
  /** The folder is empty, and is deleted afterwards. */
  read(folder: string): Promise<Reading[]>;
}
