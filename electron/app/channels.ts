export const CALL_CHANNEL = "plugseal:call";
export const DROP_CHANNEL = "plugseal:drop";
export const EVENT_CHANNEL = "plugseal:event";
