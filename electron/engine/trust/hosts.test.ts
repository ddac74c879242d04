import { expect, test } from "vitest";
import { checkedHosts } from "./hosts.ts";

test.each([
  [" API.Example.COM.\r\n", "api.example.com"],
  ["\uFEFF*.Example.com:8443", "*.example.com:8443"],
  ["Bücher.example", "xn--bcher-kva.example"],
  ["https://me:secret@api.example.com/v1?to=a@b", "api.example.com"],
  ["postgres://db.example.com:5432/notes", "db.example.com:5432"],
  ["api.example.com/v1", "api.example.com"],
  ["example.com:80", "example.com:80"],
  ["0:0:0:0:0:0:0:1", "[::1]"],
  ["http://[::1]:3000/", "[::1]:3000"],
  ["10.0.0.5", "10.0.0.5"],
])("%j is the host %s", (given, host) => {
  expect(checkedHosts([given, host])).toEqual([host]);
});

test.each(
  "|*|*.com|a.*.com|*example.com|*.10.0.0.5|a.com,b.com|a b|a..com|8080|10.0.0.0/8|a.com:0|a.com:65536|file:///etc|me:secret@a.com".split(
    "|",
  ),
)("%j is refused", (given) => {
  expect(() => checkedHosts([given])).toThrow(/^(?!.*secret).*(not a host|top-level)/);
});
