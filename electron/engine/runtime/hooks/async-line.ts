import { ASYNC_LINE } from "../../delivery/whole/hook-wrapper.ts";

interface AsyncWatch {
  /** Takes a hook's output as it comes. */
  hear(chunk: Buffer): void;
  /** The whole output, less what was passed on. */
  rest(stdout: string): string;
}

/** Passes on a first line that only tells the agent not to wait, as the wrapper script does. */
export function watchForAsync(passOn: (line: string) => void): AsyncWatch {
  let head = "";
  let line: string | undefined;
  return {
    hear(chunk: Buffer): void {
      if (!/[}\n]/.test(head)) {
        head += chunk.toString();
        line = new RegExp(`^${ASYNC_LINE}`).exec(head.replace(/[ \t]/g, ""))?.[0];
        if (line !== undefined) {
          passOn(`${line}\n`);
        }
      }
    },
    rest: (stdout) => (line === undefined ? stdout : stdout.slice(stdout.indexOf("}") + 1)),
  };
}
