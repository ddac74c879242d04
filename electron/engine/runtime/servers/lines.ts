export interface LineSplitter {
  write(chunk: string): void;
  /** Hands over a last line that has no end. */
  flush(): void;
}

/** Holds at most `limit` characters. Of a longer line it gives the start at once, and no more. */
export function splitLines(
  limit: number,
  onLine: (line: string, isWhole: boolean) => void,
): LineSplitter {
  let pending = "";
  let isSkipping = false;

  function handOver(isWhole: boolean): void {
    const line = pending.slice(0, limit);
    pending = "";
    isSkipping = !isWhole;
    onLine(line, isWhole);
  }

  function write(chunk: string): void {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) {
        handOver(true);
      }
      if (!isSkipping) {
        pending += piece;
      }
      if (pending.length > limit) {
        handOver(false);
      }
    }
  }

  return { write, flush: () => handOver(false) };
}
