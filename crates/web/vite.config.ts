import { defineConfig } from "vite";
import { pdfResources, precompress } from "./tools/plugins.ts";

export default defineConfig({
  plugins: [pdfResources(), precompress()],
  // The content security policy allows no `data:` address.
  build: { assetsInlineLimit: 0, reportCompressedSize: false },
  // The server compares Origin with Host, so the proxy must change neither.
  server: { proxy: { "/api/": { target: process.env.STUDIO_API ?? "http://127.0.0.1:7878", changeOrigin: false } } },
});
