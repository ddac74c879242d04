/** What a kept warden and its owner say to each other, as one line of JSON each. */

/** A warden that stays for helpers has no owner to talk to, and writes the code's status here. */
export const STATUS_AT = 9;

export interface Job {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/**
 * A job starts, and gets its input afterwards. With neither, the one of that number is ended.
 * Number 0 has the warden end once nothing runs.
 */
export interface Instruction {
  id: number;
  job?: Job;
  input?: string;
}

export interface Result {
  code: number;
  stdout: string;
  stderr: string;
}

/** Number 0 says that the warden has started. `head` is how a job that still runs began its output. */
export interface Report {
  id: number;
  head?: string;
  result?: Result;
}

/** Calls `take` with each whole line. */
export function splitLines(take: (line: string) => void): (chunk: string) => void {
  let rest = "";
  return (chunk) => {
    const [first = "", ...others] = chunk.split("\n");
    const lines = [rest + first, ...others];
    rest = lines.pop() ?? "";
    for (const line of lines) {
      take(line);
    }
  };
}
