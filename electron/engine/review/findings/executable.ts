import { posix } from "node:path";
import { bytesIn } from "../../base/snapshot/blocks.ts";
import type { SnapshotFile } from "../../base/snapshot/snapshot.ts";
import { isTextFile } from "../../base/snapshot/text.ts";

const SCRIPT_EXTENSIONS = new Set(
  [
    ".sh .bash .zsh .fish .ksh .csh .command .nu .awk .tcl .applescript",
    ".ps1 .psm1 .bat .cmd .vbs .wsf .hta",
    ".js .mjs .cjs .jsx .ts .mts .cts .tsx",
    ".py .pyw .pth .ipynb .rb .pl .php .lua .r .jl .exs",
    ".go .rs .swift .java .kts .groovy .cs .csx",
  ].flatMap((line) => line.split(" ")),
);

// A name alone proves nothing, so the first bytes, in hex, must agree with it.
const MEDIA: [extension: RegExp, signature: RegExp][] = [
  [/^\.(png|jpe?g|gif|webp)$/, /^(89504e47|ffd8ff|47494638|52494646.{8}57454250)/],
  [/^\.(ico|icns|bmp|tiff?)$/, /^(00000100|69636e73|424d|49492a00|4d4d002a|89504e47)/],
  [/^\.(avif|heic|mp4|m4a|mov)$/, /^.{8}66747970/],
  [/^\.(mp3|wav|ogg|flac|webm)$/, /^(494433|fff|52494646|4f676753|664c6143|1a45dfa3)/],
  [/^\.(ttf|otf|ttc|woff2?)$/, /^(00010000|74727565|4f54544f|74746366|774f4646|774f4632)/],
  [/^\.pdf$/, /^25504446/],
];

/** Whether a file can be run, or cannot be read well enough to tell. */
export function isExecutableCode(file: SnapshotFile): boolean {
  return isRunnable(file) || (!isTextFile(file) && !isPlainMedia(file));
}

/** Whether a file has an execute bit, a shebang or the name of a script. */
export function isRunnable(file: SnapshotFile): boolean {
  const hasShebang = /^(efbbbf)?2321/.test(leadingHex(file));
  return file.executable || hasShebang || SCRIPT_EXTENSIONS.has(extensionOf(file));
}

export function isPlainMedia(file: SnapshotFile): boolean {
  return MEDIA.some(
    ([extension, signature]) =>
      extension.test(extensionOf(file)) && signature.test(leadingHex(file)),
  );
}

function extensionOf({ path }: SnapshotFile): string {
  return posix.extname(path).toLowerCase();
}

function leadingHex(file: SnapshotFile): string {
  return Buffer.from(bytesIn(file, 0, 12)).toString("hex");
}
