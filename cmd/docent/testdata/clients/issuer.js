// An OAuth authorization server on a free loopback port, with one client.
// Usage: CLIENT_SECRET=... node issuer.js
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

const provider = new Provider(issuer, {
  jwks: { keys: [{ ...key, kid: "first", alg: "RS256", use: "sig" }] },
  clients: [{ client_id: "agent", client_secret: process.env.CLIENT_SECRET, grant_types: ["client_credentials"], redirect_uris: [], response_types: [] }],
  extraTokenClaims: () => ({ name: "Docs agent", email: "agent@example.invalid" }),
  ttl: { ClientCredentials: 600 },
  features: {
    devInteractions: { enabled: false },
    clientCredentials: { enabled: true },
    resourceIndicators: {
      enabled: true,
      getResourceServerInfo: (_, resource) => ({ scope: "docs:read docs:author docs:publish", audience: resource, accessTokenFormat: "jwt" }),
    },
  },
});
server.on("request", provider.callback());
console.log(`listening on ${issuer}`);
