import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  base: "/static/",
  plugins: [react()],
  build: {
    outDir: "../va_project/webapp",
    emptyOutDir: true,
    // The first versions with light-dark(), whose fallback does not follow the in-app switch.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    assetsInlineLimit: 0,
    // One bundle: a tab left open across an upgrade never asks for a chunk that is gone.
    chunkSizeWarningLimit: 1200,
  },
});
