import { Refusal } from "../../../../shared/failure.ts";
import {
  ACCESS_MODES,
  APPROVAL_POLICIES,
  type Decision,
  type Operation,
  type Setting,
} from "../../../../shared/permissions.ts";
import type { Workspace } from "../../base/workspace.ts";
import type { Waiver } from "../approved-tools.ts";
import { decide } from "./decide.ts";
import { combine, type Effective } from "./effective.ts";
import { approveFile } from "./remedy.ts";
import type { Modes } from "./rules.ts";
import { RulesReader } from "./rules-reader.ts";

export interface PolicyFlags {
  askForApproval?: string;
  sandbox?: string;
}

function flagSetting<Choice extends string>(
  flag: string,
  given: string | undefined,
  choices: readonly Choice[],
): Setting<Choice> | undefined {
  const value = choices.find((choice) => choice === given);
  if (given !== undefined && value === undefined) {
    const hint = `Use one of ${choices.join(", ")}.`;
    throw new Refusal("usage", `${flag} cannot be "${given}".`, hint);
  }
  return value === undefined ? undefined : { value, origin: "flag" };
}

/** Answers allow, ask or deny for every operation, from the rules files as they are right now. */
export class Policy {
  readonly #workspace: Workspace;
  readonly #reader: RulesReader;

  constructor(workspace: Workspace, { askForApproval, sandbox }: PolicyFlags = {}) {
    this.#workspace = workspace;
    const flags: Partial<Modes> = {
      approvalPolicy: flagSetting("--ask-for-approval", askForApproval, APPROVAL_POLICIES),
      sandboxMode: flagSetting("--sandbox", sandbox, ACCESS_MODES),
    };
    this.#reader = new RulesReader(workspace, flags);
  }

  current(): Effective {
    return this.#reader.read();
  }

  /** A waiver takes the place of the default, and never of a rule. */
  decide(operation: Operation, waiver?: Waiver): Decision {
    const effective = this.#reader.read();
    const decision = decide(operation, effective, this.#workspace, waiver);
    const pending =
      decision.verdict === "allow" ? undefined : this.#wouldAllow(operation, effective);
    return pending === undefined ? decision : { ...decision, remedy: approveFile(pending) };
  }

  /** The project's file whose approval is all that the operation lacks. */
  #wouldAllow(operation: Operation, { files, problems, imposed }: Effective): string | undefined {
    const candidates = problems.length > 0 ? [] : files.filter((file) => !file.approved);
    return candidates.find((candidate) => {
      const supposed = files.map((file) =>
        file === candidate ? { ...file, approved: true } : file,
      );
      return decide(operation, combine(supposed, imposed), this.#workspace).verdict === "allow";
    })?.name;
  }
}
