import { generateKeyPairSync, randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type { Flags } from "./processes";

export const ADMIN = "admin";

export interface Credentials {
  apiServerFlags: Flags;
  /** The API server writes its self-signed certificate and key here when it first starts. */
  certificate: string;
  privateKey: string;
  tokenOf(userOrToken: string): string;
  /** Writes a kubeconfig, and gives its path. A name that is no user of the lab is taken for a token. */
  kubeconfigFor(userOrToken: string, namespace?: string): string;
}

export function writeFile(dir: string, name: string, content: string | object): string {
  const file = path.join(dir, name);
  fs.writeFileSync(file, typeof content === "string" ? content : JSON.stringify(content, null, 2));
  return file;
}

/** `admin` may do anything; the other users have no rights until a role is bound to them. */
export function makeCredentials(dir: string, server: string, extraUsers: string[]): Credentials {
  const tokens = new Map([ADMIN, ...extraUsers].map((user) => [user, randomBytes(16).toString("hex")]));
  const rows = [...tokens].map(([user, token]) => `${token},${user},${user}${user === ADMIN ? ",system:masters" : ""}`);
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const signingKey = writeFile(dir, "signing.key", privateKey.export({ type: "sec1", format: "pem" }).toString());
  const certificate = path.join(dir, "apiserver.crt");
  const tokenOf = (userOrToken: string): string => tokens.get(userOrToken) ?? userOrToken;
  let written = 0;
  return {
    apiServerFlags: {
      "cert-dir": dir,
      "authorization-mode": "RBAC",
      "token-auth-file": writeFile(dir, "tokens.csv", `${rows.join("\n")}\n`),
      "service-account-issuer": "https://lab.invalid",
      "service-account-key-file": signingKey,
      "service-account-signing-key-file": signingKey,
    },
    certificate,
    privateKey: path.join(dir, "apiserver.key"),
    tokenOf,
    kubeconfigFor(userOrToken: string, namespace?: string): string {
      const file = writeFile(dir, `kubeconfig-${written++}`, {
        apiVersion: "v1",
        kind: "Config",
        "current-context": "lab",
        clusters: [{ name: "lab", cluster: { server, "certificate-authority": certificate } }],
        users: [{ name: "lab", user: { token: tokenOf(userOrToken) } }],
        contexts: [{ name: "lab", context: { cluster: "lab", user: "lab", namespace } }],
      });
      fs.chmodSync(file, 0o600);
      return file;
    },
  };
}
