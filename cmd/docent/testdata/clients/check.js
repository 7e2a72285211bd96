// Lists, searches and reads with the official TypeScript client.
// Usage: node check.js legacy|modern URL
//        node check.js legacy|modern COMMAND ARG...
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era, target, ...args] = process.argv.slice(2);
const client = new Client({ name: "check", version: "1" }, era === "modern" ? { versionNegotiation: { mode: "auto" } } : {});
await client.connect(
  target.startsWith("http://") ? new StreamableHTTPClientTransport(new URL(target)) : new StdioClientTransport({ command: target, args }),
);
assert.equal(client.getNegotiatedProtocolVersion(), era === "modern" ? "2026-07-28" : "2025-11-25");
assert.match(client.getInstructions(), /get_context/);

async function call(name, args) {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, result.content[0].text);
  assert.match(result.structuredContent.provenance.buildHash, /^[0-9a-f]{64}$/);
  return result.structuredContent;
}

const { tools } = await client.listTools();
assert.ok(tools.length >= 8);
const { pages } = await call("list_docs", { limit: 1 });
const { results } = await call("search_docs", { query: pages[0].title });
const page = await call("read_page", { url: results[0].url, maxCharacters: 40000 });
assert.equal(createHash("sha256").update(page.markdown).digest("hex"), page.sha256);

const resource = await client.readResource({ uri: "docs://page/" + results[0].path });
assert.equal(resource.contents[0].text, page.markdown);
assert.equal((await client.listPrompts()).prompts.length, 2);
const missing = await client.callTool({ name: "read_page", arguments: { url: "/no/such/page" } });
assert.equal(missing.structuredContent.code, "not_found");

await client.close();
console.log(`read ${page.url}`);
