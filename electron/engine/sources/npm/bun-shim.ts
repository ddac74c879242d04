import type { UnhashedFile } from "../../base/snapshot/snapshot.ts";

/** `bun run` puts this folder first on PATH, and names itself in `npm_execpath`. */
const SCRIPT = `#!/bin/sh
case $1 in install | i | ci) [ . -ef "\${0%/*}/../.." ] && exit 0 ;; esac
set -f
IFS=:
for folder in $PATH; do
  [ -x "$folder/bun" ] && ! [ "$folder/bun" -ef "$0" ] && exec "$folder/bun" "$@"
done
exec "$npm_execpath" "$@"
`;

/** A start script often begins with `bun install`, which has nothing left to do in a sealed tree. */
export const BUN_SHIM: UnhashedFile = {
  path: "node_modules/.bin/bun",
  bytes: Buffer.from(SCRIPT),
  executable: true,
};
