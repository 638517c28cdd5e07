// Lists the words on the page that cannot be read whole. `layout.py` runs this in the page.

() => {
  const SLACK = 1;
  const isScrolling = (overflow) => overflow === "auto" || overflow === "scroll";
  const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const faults = [];

  /** What a box of text sticks out of: something that clips it, the panel or button that it is on, or the screen. */
  function cutterOf(box, element) {
    let scrollsDown = false;
    const sticksOut = ({ left, right, top, bottom }) =>
      box.left < left - SLACK ||
      box.right > right + SLACK ||
      // A line's box is taller than its letters.
      (!scrollsDown && (box.top + box.height / 5 < top || box.bottom - box.height / 5 > bottom));
    for (let holder = element; holder !== document.body; holder = holder.parentElement) {
      const { overflowX, overflowY, position } = getComputedStyle(holder);
      scrollsDown ||= isScrolling(overflowY);
      const holdsIt = overflowX !== "visible" || holder.matches("button, a, li, .panel");
      if (holdsIt && sticksOut(holder.getBoundingClientRect()))
        return holder.id || holder.className || holder.localName;
      // A badge is meant to stand over an edge.
      if (position === "absolute") break;
    }
    scrollsDown ||= document.documentElement.scrollHeight > innerHeight;
    return sticksOut({ left: 0, top: 0, right: innerWidth, bottom: innerHeight }) ? "the screen" : "";
  }

  /** Text that is only for screen readers is clipped on purpose. */
  function isShown(element) {
    for (let holder = element; holder; holder = holder.parentElement) {
      if (getComputedStyle(holder).clipPath !== "none") return false;
    }
    return element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  }

  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement } = texts.currentNode;
    // A player's name can be of any width.
    if (!data.trim() || parentElement.closest("bdi, option") || !isShown(parentElement)) continue;
    const range = new Range();
    range.selectNode(texts.currentNode);
    const cutter = cutterOf(range.getBoundingClientRect(), parentElement);
    if (cutter) faults.push(`“${data.trim()}” is cut by ${cutter}`);
  }

  const ruler = new OffscreenCanvas(1, 1).getContext("2d");
  const ARROW = 20;
  for (const field of [...root.querySelectorAll("select, input[placeholder]")].filter(isShown)) {
    const { fontWeight, fontSize, fontFamily, paddingLeft, paddingRight } = getComputedStyle(field);
    const label = field.selectedOptions?.[0]?.label ?? field.placeholder ?? "";
    const room = field.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight);
    ruler.font = `${fontWeight} ${fontSize} ${fontFamily}`;
    const width = ruler.measureText(label).width + (field.selectedOptions ? ARROW : 0);
    if (width > room + SLACK) faults.push(`“${label}” is cut by its field`);
  }
  return faults;
};
