/** As the `ref` of the current item of a list, it scrolls each item into view as it becomes current. */
export function reveal(element: Element | null): void {
  element?.scrollIntoView({ block: "nearest", inline: "center" });
}
