import type { ReactNode } from "react";
import { Link } from "react-router";

import classes from "./link-card.module.css";

export function LinkCard({ to, children }: { to: string; children: ReactNode }) {
  return (
    <Link to={to} className={classes.card}>
      {children}
    </Link>
  );
}

export function LinkCards({ children }: { children: ReactNode }) {
  return <div className={classes.cards}>{children}</div>;
}
