import type { Command } from "commander";
import { formatHelp } from "../help/help.ts";
import { addApprovalCommands } from "./approval.ts";
import { addAuthorCommands } from "./author.ts";
import { addCompletionCommand } from "./completion.ts";
import { addConfigCommands } from "./config.ts";
import { addCredentialCommands } from "./credentials.ts";
import { addDeliveryCommands } from "./delivery.ts";
import { addHookCommand } from "./hooks.ts";
import { addInventoryCommands } from "./inventory.ts";
import { addToolGroup } from "./local-tools.ts";
import { addServerGroup } from "./mcp.ts";
import { addPermissionCommands } from "./permissions.ts";
import { addPluginGroup } from "./plugin.ts";
import { addSelectionCommands } from "./requirements.ts";
import { addReviewCommands } from "./review.ts";
import { addRunCommands } from "./run.ts";
import { addTeamCommands } from "./team.ts";
import { addUpdateCommands } from "./update.ts";
import { addWorkspaceCommands } from "./workspace.ts";

export function addAllCommands(program: Command): void {
  // A command inherits this as it is declared.
  program.configureHelp({ formatHelp }).helpCommand(false);
  addReviewCommands(program);
  addApprovalCommands(program);
  addSelectionCommands(program);
  addDeliveryCommands(program);
  addInventoryCommands(program);
  addServerGroup(program);
  addRunCommands(program);
  addToolGroup(program);
  addHookCommand(program);
  addCredentialCommands(program);
  addConfigCommands(program);
  addPermissionCommands(program);
  addUpdateCommands(program);
  addWorkspaceCommands(program);
  addPluginGroup(program);
  addTeamCommands(program);
  addAuthorCommands(program);
  addCompletionCommand(program);
}
