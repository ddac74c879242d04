import type { Command } from "commander";
import { addApprovalCommands } from "./approval.ts";
import { addAuthorCommands } from "./author.ts";
import { addCredentialCommands } from "./credentials.ts";
import { addPermissionCommands } from "./permissions.ts";
import { addReviewCommands } from "./review.ts";
import { addRunCommands } from "./run.ts";
import { addUpdateCommands } from "./update.ts";
import { addWorkspaceCommands } from "./workspace.ts";

/** In the order of the help. */
export function addAllCommands(program: Command): void {
  addReviewCommands(program);
  addApprovalCommands(program);
  addRunCommands(program);
  addCredentialCommands(program);
  addPermissionCommands(program);
  addUpdateCommands(program);
  addWorkspaceCommands(program);
  addAuthorCommands(program);
}
