export const LONGEST_QUERY = 200;
export const MOST_MATCHES = 1000;

/** Part of a line, in UTF-16 units from its start. */
export interface Span {
  start: number;
  end: number;
}

export interface Match {
  path: string;
  /** The matched text, with some of what stands around it. */
  excerpt: { before: string; text: string; after: string };
  /** Both are absent where the path itself matches. */
  line?: number;
  span?: Span;
}

export interface PackageSearch {
  matches: Match[];
  /** There are more than `MOST_MATCHES`. */
  isCut: boolean;
}
