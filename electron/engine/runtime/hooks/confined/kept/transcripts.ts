/**
 * A sandbox starts before its session has a transcript, and nothing can be mounted later. So it
 * sees a folder of the keeper's in place of all transcripts, where those of its session are linked.
 */
import { copyFileSync, linkSync, lstatSync, mkdirSync, rmSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "node:path";
import { isInside } from "../../../../base/files/inside.ts";
import { namesIn } from "../../../../base/files/names-in.ts";
import { ifReachable } from "../../../../base/files/system-error.ts";
import { real } from "../owner.ts";
import { transcriptsFolder } from "../stand-ins.ts";

function mirror(from: string, to: string): void {
  const [stats, had] = [from, to].map((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (stats?.isDirectory()) {
    for (const name of namesIn(from)) {
      mirror(join(from, name), join(to, name));
    }
  } else if (stats?.isFile() && !(had?.size === stats.size && had.mtimeMs >= stats.mtimeMs)) {
    mkdirSync(dirname(to), { recursive: true, mode: 0o700 });
    rmSync(to, { force: true });
    try {
      linkSync(from, to);
    } catch {
      // They are on different file systems.
      copyFileSync(from, to);
    }
  }
}

/** A session's subagents have their transcripts in a folder of the same name. */
export function linkTranscript(transcript: string | undefined, standIn: string): void {
  if (transcript === undefined || !isAbsolute(transcript) || !transcript.endsWith(".jsonl")) {
    return;
  }
  const all = real(transcriptsFolder());
  const file = real(transcript);
  for (const path of isInside(all, file) ? [file, file.replace(/\.jsonl$/, "")] : []) {
    ifReachable(() => mirror(path, join(standIn, relative(all, path))));
  }
}
