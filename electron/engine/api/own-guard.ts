export { onlyReads as isOpenToAgents } from "../runtime/tools/approving-commands.ts";
