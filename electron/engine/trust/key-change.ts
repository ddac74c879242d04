import type { Extension } from "../../../shared/extension.ts";
import type { KeyChange } from "../../../shared/review.ts";
import { foldName } from "../base/snapshot/portable-name.ts";
import { type Ledger, ledgerKey } from "../state/ledger.ts";

/** The key that signed the approved version, else one that is trusted under this publisher's name. */
function expectedKey(ledger: Ledger, extension: Extension): string | undefined {
  const signer = ledger.records.get(ledgerKey(extension))?.approval?.signer;
  const { signature, publisher } = extension;
  const trusted = signature.status === "valid" && ledger.publishers.has(signature.fingerprint);
  if (signer !== undefined || publisher === undefined || trusted) {
    return signer;
  }
  const namesake = [...ledger.publishers.values()].find(
    ({ name }) => foldName(name) === foldName(publisher),
  );
  return namesake?.fingerprint;
}

export function keyChangeOf(ledger: Ledger, extension: Extension): KeyChange | undefined {
  const previousFingerprint = expectedKey(ledger, extension);
  const { signature } = extension;
  if (previousFingerprint === undefined) {
    return undefined;
  }
  if (signature.status === "unsigned") {
    return { change: "dropped", previousFingerprint };
  }
  const { fingerprint = previousFingerprint } = signature;
  return fingerprint === previousFingerprint
    ? undefined
    : { change: "changed", previousFingerprint };
}
