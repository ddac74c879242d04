import { openWorkspace } from "../../../../base/workspace.ts";
import { RulesReader } from "../../../../trust/policy/rules-reader.ts";
import { settingsFor } from "../../../confinement/approved-code.ts";
import { codeOf, type Owner } from "../owner.ts";
import { Sandbox } from "./sandbox.ts";

interface Kept {
  sandbox: Sandbox;
  /** The access and the settings that it was made for. */
  terms: string;
  calls: number;
  isRetired?: boolean;
}

/** A plugin's sandboxes. There is one, unless hooks work in a worktree or settings spare its guards. */
export class Sandboxes {
  readonly #transcripts: string;
  readonly #readers = new Map<string, RulesReader>();
  /** By role and project. */
  readonly #current = new Map<string, Kept>();
  readonly #open = new Set<Kept>();

  constructor(transcripts: string) {
    this.#transcripts = transcripts;
  }

  /** `release` marks the end of the call. */
  lease(owner: Owner): { sandbox: Sandbox; release(): void } {
    const terms = this.#termsOf(owner);
    const user = `${owner.isGuard} ${owner.project}`;
    const kept = [...this.#current.values()].find(
      (each) => each.terms === terms && each.sandbox.holds(),
    ) ?? { sandbox: new Sandbox(owner, this.#transcripts), terms, calls: 0 };
    this.#current.set(user, kept);
    this.#open.add(kept);
    kept.calls++;
    this.#closeSpent();
    return {
      sandbox: kept.sandbox,
      release: () => {
        kept.calls--;
        this.#closeSpent();
      },
    };
  }

  #termsOf(owner: Owner): string {
    const { workspace, project, access } = owner;
    const reader =
      this.#readers.get(project) ??
      new RulesReader(workspace.root === project ? workspace : openWorkspace(project));
    this.#readers.set(project, reader);
    const policy = { current: () => reader.read() };
    return JSON.stringify([project, access, settingsFor(codeOf(owner), project, { policy })]);
  }

  /** One that is only out of date stays for its helpers. One with an earlier access does not. */
  #closeSpent(): void {
    const current = [...this.#current.values()];
    const spent = [...this.#open].filter((each) => each.calls === 0 && !current.includes(each));
    for (const kept of spent) {
      if (!current.some(({ terms }) => terms === kept.terms)) {
        this.#open.delete(kept);
        kept.sandbox.close();
      } else if (!kept.isRetired) {
        kept.isRetired = true;
        kept.sandbox.retire();
      }
    }
  }
}
