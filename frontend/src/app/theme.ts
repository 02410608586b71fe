import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "indigo",
  primaryShade: { light: 7, dark: 7 },
  defaultRadius: "sm",
  cursorType: "pointer",
  respectReducedMotion: true,
  headings: {
    fontWeight: "600",
    sizes: { h1: { fontSize: "1.25rem" }, h2: { fontSize: "1rem" }, h3: { fontSize: "0.875rem" } },
  },
  components: {
    // Colour alone must not mark a link.
    Anchor: { defaultProps: { underline: "always" } },
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600, radius: "sm" } },
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Tooltip: { defaultProps: { openDelay: 300, multiline: true, maw: 300, fz: "xs" } },
    Modal: {
      defaultProps: {
        closeButtonProps: { "aria-label": "Close" },
        transitionProps: { duration: 0 },
        lockScroll: false,
      },
      styles: { title: { fontWeight: 600 } },
    },
  },
});

/** Mantine's dimmed, error and teal text is under the 4.5:1 contrast that small type needs. */
export const readableColours: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    "--mantine-color-dimmed": "#59626b",
    "--mantine-color-teal-light-color": "#066649",
    "--mantine-color-error": "var(--mantine-color-red-9)",
  },
  dark: { "--mantine-color-dimmed": "#a3a3a3", "--mantine-color-error": "var(--mantine-color-red-4)" },
});
