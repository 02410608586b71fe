import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/",
  plugins: [react()],
  build: {
    outDir: "../va_project/webapp",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // One bundle: a tab left open across an upgrade never asks for a chunk that is gone.
    chunkSizeWarningLimit: 1200,
  },
});
