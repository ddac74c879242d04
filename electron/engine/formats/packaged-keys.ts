import { refuseProblems } from "../../../shared/failure.ts";
import type { Snapshot } from "../base/snapshot/snapshot.ts";

// Key material must follow, on a real or an escaped line, so that code may mention the header.
const PEM_PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY-----(?:\s|\\[rn]){0,80}(?:[A-Za-z0-9+/]{32}|Proc-Type)/;

export function refusePackagedKeys(snapshot: Snapshot): void {
  const problems = [...snapshot.files.values()]
    .filter(({ bytes }) => PEM_PRIVATE_KEY.test(Buffer.from(bytes).toString("latin1")))
    .map(({ path }) => ({
      file: path,
      message: "The file holds a private key, which would be published with the plugin.",
      fix: "Move it out of the folder. If the folder was ever shared, replace the key.",
    }));
  if (problems.length > 0) {
    throw refuseProblems("key-in-package", problems);
  }
}
