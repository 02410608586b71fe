import { memo } from "react";

import classes from "./masks.module.css";
import { outlineOf } from "./outline";

interface Props {
  height: number;
  width: number;
  counts: string;
  color: string;
}

/** A mask's exact pixels, in the picture's coordinates. Its props are plain, so an equal mask is not drawn again. */
export const MaskShape = memo(function MaskShape({ height, width, counts, color }: Props) {
  return <path className={classes.mask} color={color} d={outlineOf({ size: [height, width], counts })} />;
});
