import type { NextConfig } from "next";

// Next leaves tsconfig.json alone because that file has a "references" key.
const config: NextConfig = {
  output: "standalone",
  distDir: process.env.PODFIT_NEXT_DIR ?? ".next",
  outputFileTracingRoot: import.meta.dirname,
  outputFileTracingExcludes: { "*": ["node_modules/sharp/**", "node_modules/@img/**"] },
  images: { unoptimized: true },
  typescript: { ignoreBuildErrors: true },
  agentRules: false,
  poweredByHeader: false,
  devIndicators: false,
  logging: false,
  allowedDevOrigins: ["127.0.0.1"],
};

export default config;
