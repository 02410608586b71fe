import type { ReactNode } from "react";
import { NavLink } from "react-router";

import classes from "./tab.module.css";

export function Tab({ to, children }: { to: string; children: ReactNode }) {
  return (
    <NavLink to={to} className={classes.tab}>
      {children}
    </NavLink>
  );
}
