export { checkedHosts } from "../trust/hosts.ts";
