import { useEffect, useEffectEvent } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";

/** Browsers refuse to change the URL many times a second. */
const SHARE_AFTER_MS = 200;

export function useIdParam(name: string): number {
  return Number(useParams()[name]);
}

/** Keeps the URL at a link that changes quickly, such as an editor's. */
export function useSharedLink(link: string): void {
  const navigate = useNavigate();
  const share = useEffectEvent(() => void navigate(link, { replace: true }));
  useEffect(() => {
    const timer = setTimeout(() => share(), SHARE_AFTER_MS);
    return () => clearTimeout(timer);
  }, [link]);
}

/** One piece of a screen's state, kept in the URL so that it can be shared. */
export function useUrlText(name: string, fallback = ""): [string, (value: string) => void] {
  const [params, setParams] = useSearchParams();
  function set(value: string) {
    const next = new URLSearchParams(location.search);
    if (value === fallback) next.delete(name);
    else next.set(name, value);
    setParams(next, { replace: true });
  }
  return [params.get(name) ?? fallback, set];
}

/** The same for one of `options`; the first is the default. */
export function useUrlChoice<T extends string>(
  name: string,
  options: readonly [{ value: T }, ...{ value: T }[]],
): [T, (value: T) => void] {
  const [text, set] = useUrlText(name, options[0].value);
  return [(options.find((option) => option.value === text) ?? options[0]).value, set];
}
