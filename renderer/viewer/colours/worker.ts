import { type TokenRequest, tokenize } from "./tokenize.ts";

self.onmessage = ({ data }: MessageEvent<TokenRequest>): void => postMessage(tokenize(data));
