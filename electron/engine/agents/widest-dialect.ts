import type { AgentId } from "../../../shared/delivery.ts";

/** For an entry of no known agent. It reads `${input:name}` and `${env:NAME}` as well as `${NAME}`. */
export const WIDEST_DIALECT: AgentId = "copilot";
