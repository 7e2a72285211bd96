// Signs in to both servers with the official TypeScript client, which is told no scope and no metadata.
// Usage: CLIENT_SECRET=... node sign-in.js legacy|modern ISSUER READER_URL AUTHOR_URL
import assert from "node:assert/strict";
import { Client, ClientCredentialsProvider, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [era, expectedIssuer, readerURL, authorURL] = process.argv.slice(2);

async function connect(url) {
  const refusals = [];
  const watched = async (...request) => {
    const answer = await fetch(...request);
    if ([401, 403].includes(answer.status)) refusals.push(answer.status);
    return answer;
  };
  const authProvider = new ClientCredentialsProvider({ clientId: "agent", clientSecret: process.env.CLIENT_SECRET, expectedIssuer });
  const client = new Client({ name: "sign-in", version: "1" }, era === "modern" ? { versionNegotiation: { mode: "auto" } } : {});
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { authProvider, fetch: watched }));
  assert.equal(client.getNegotiatedProtocolVersion(), era === "modern" ? "2026-07-28" : "2025-11-25");
  assert.deepEqual(refusals, [401]);
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).structuredContent;
  return { client, call, refusals, tokens: () => authProvider.tokens() };
}

const reader = await connect(readerURL);
assert.equal((await reader.call("search_docs", { query: "bakes" })).results[0].title, "Kiln");
assert.equal(reader.tokens().scope, "docs:read");

const author = await connect(authorURL);
const branch = `docs/${era}`;
await author.call("authoring_create_branch", { branch });
await author.call("authoring_write_doc", { branch, path: "docs/glaze.md", content: "# Glaze\n" });
assert.equal(author.tokens().scope, "docs:author");
const published = await author.call("authoring_publish_draft_pr", { branch, confirm: true, title: "Add glaze" });
assert.ok(published.draft, JSON.stringify(published));
assert.deepEqual(author.refusals, [401, 403]);
assert.equal(author.tokens().scope, "docs:author docs:publish");

for (const [from, url] of [[reader, authorURL], [author, readerURL]]) {
  const answer = await fetch(url, { method: "POST", headers: { Authorization: `Bearer ${from.tokens().access_token}` }, body: "{}" });
  assert.match(answer.headers.get("WWW-Authenticate"), /invalid_token/);
  await from.client.close();
}
