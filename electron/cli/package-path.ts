import { type GlobalOptions, usage } from "./invocation.ts";

export interface PathOptions extends GlobalOptions {
  path?: string;
}

/** An author's command takes its package as an argument or, as Cortex does, after `--path`. */
export function packagePath(argument: string | undefined, { path }: PathOptions): string {
  if (argument !== undefined && path !== undefined) {
    throw usage("The package was named twice.", "Give it as an argument or with --path.");
  }
  return argument ?? path ?? ".";
}
