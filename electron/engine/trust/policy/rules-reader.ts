import type { Problem } from "../../../../shared/failure.ts";
import { expectedFailure } from "../../base/files/system-error.ts";
import type { Workspace } from "../../base/workspace.ts";
import { approvalsPath, readApprovals } from "./approvals.ts";
import type { RulesApproval } from "./approvals-schema.ts";
import { combine, type Effective } from "./effective.ts";
import { type RulesLocation, rulesLocations } from "./locations.ts";
import { readManagedPolicy } from "./managed.ts";
import type { Modes } from "./rules.ts";
import { loadRulesFile, type RulesFile } from "./rules-file.ts";

function isApproved(file: RulesFile, approvals: RulesApproval[]): boolean {
  return (
    file.origin === "user" ||
    approvals.some((each) => each.file === file.name && each.digest === file.digest)
  );
}

/** Reads every file each time that it is asked, and parses one only when its bytes differ. */
export class RulesReader {
  readonly #workspace: Workspace;
  readonly #flags: Partial<Modes>;
  readonly #locations: RulesLocation[];
  #loaded: (RulesFile | undefined)[] = [];
  #last: { state: string; effective: Effective } | undefined;

  constructor(workspace: Workspace, flags: Partial<Modes> = {}) {
    this.#workspace = workspace;
    this.#flags = flags;
    this.#locations = rulesLocations(workspace);
  }

  read(): Effective {
    this.#loaded = this.#locations.map((each, index) => loadRulesFile(each, this.#loaded[index]));
    const present = this.#loaded.filter((file) => file !== undefined);
    const { approvals, problems } = this.#approvalsFor(present);
    const files = present.map((file) => ({ ...file, approved: isApproved(file, approvals) }));

    const states = files.map((file) => [file.path, file.digest, file.approved, file.problems]);
    const managed = readManagedPolicy();
    const state = JSON.stringify([states, problems, managed]);
    if (this.#last?.state !== state) {
      const effective = combine(files, { flags: this.#flags, managed });
      effective.problems.push(...problems);
      this.#last = { state, effective };
    }
    return this.#last.effective;
  }

  #approvalsFor(files: RulesFile[]): { approvals: RulesApproval[]; problems: Problem[] } {
    try {
      const needed = files.some((file) => file.origin === "project");
      return { approvals: needed ? readApprovals(this.#workspace) : [], problems: [] };
    } catch (error) {
      const { message, hint } = expectedFailure(error);
      const problem = { file: approvalsPath(this.#workspace), message, fix: hint };
      return { approvals: [], problems: [problem] };
    }
  }
}
