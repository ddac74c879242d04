import { byteSize } from "../../../shared/wording.ts";
import { type Built, buildProject } from "../../engine/api/authoring/build.ts";
import { openProject } from "../../engine/api/authoring/project.ts";
import { rebuildOnChange } from "../../engine/api/authoring/watch.ts";
import { expectedFailure } from "../../engine/api/failures.ts";
import { usage } from "../invocation.ts";
import { failureLines } from "../output/failure.ts";
import { type Line, print, styled } from "../output/terminal.ts";
import { type PathOptions, packagePath } from "../package-path.ts";
import type { Report } from "../report.ts";

interface BuildFlags extends PathOptions {
  debug?: boolean;
  output?: string;
}

interface DevFlags extends PathOptions {
  watch?: boolean;
  debounceMs: number;
}

function builtLine({ artifact, bytes }: Built): Line {
  return [styled("green", "Built"), ` ${artifact} (${byteSize(bytes)})`];
}

export async function build(path: string | undefined, options: BuildFlags): Promise<Report> {
  const { debug, output } = options;
  const built = await buildProject(packagePath(path, options), { debug, output });
  return { json: built, lines: () => [builtLine(built)] };
}

/** A build that fails is shown, and the next save gets another try. */
async function buildAndShow(folder: string, signal: AbortSignal): Promise<void> {
  try {
    print([builtLine(await buildProject(folder, { debug: true, signal }))]);
  } catch (error) {
    signal.throwIfAborted();
    print(failureLines(expectedFailure(error)), process.stderr);
  }
}

export async function dev(path: string | undefined, options: DevFlags): Promise<Report> {
  if (!options.watch) {
    return build(path, { ...options, debug: true });
  }
  if (options.json) {
    throw usage("--json prints one value, and --watch has no last one.", "Leave one of them out.");
  }
  const { folder } = await openProject(packagePath(path, options));
  const stop = new AbortController();
  process.once("SIGINT", () => stop.abort()).once("SIGTERM", () => stop.abort());
  print([`Watching ${folder}. Installed copies do not change. Press Ctrl+C to stop.`]);
  const { signal } = stop;
  await rebuildOnChange(folder, options.debounceMs, signal, () => buildAndShow(folder, signal));
  return { json: {}, lines: () => [] };
}
