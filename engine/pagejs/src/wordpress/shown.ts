const IMAGE_WAIT = 8000;

export function arrival() {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return {
    url: location.href,
    status: entry?.responseStatus ?? 0,
    api: document.querySelector<HTMLLinkElement>('link[rel="https://api.w.org/"]')?.href ?? '',
  };
}

function visibleCopy(node: Node): Node | null {
  if (node instanceof Element) {
    const { display, visibility } = getComputedStyle(node);
    if (display === 'none' || visibility === 'hidden') return null;
  }
  const copy = inert.importNode(node, false);
  for (const child of node.childNodes) {
    const kept = visibleCopy(child);
    if (kept) copy.appendChild(kept);
  }
  return copy;
}

// Copies made here load nothing.
const inert = document.implementation.createHTMLDocument();

/** Readies the page for its picture, and gives the markup of what can be seen and the images that do not load. */
export async function shown() {
  document.getElementById('wpadminbar')?.remove();
  document.documentElement.style.setProperty('margin-top', '0', 'important');
  const images = [...document.images];
  // WordPress lets images wait until they are in view, which would leave blanks in the picture.
  for (const image of images) Object.assign(image, { loading: 'eager', decoding: 'sync' });
  await Promise.race([Promise.allSettled(images.map((image) => image.decode())), new Promise((resolve) => setTimeout(resolve, IMAGE_WAIT))]);
  return {
    ...arrival(),
    html: (visibleCopy(document.body) as Element | null)?.outerHTML ?? '',
    broken: images.filter((image) => image.complete && image.naturalWidth === 0).map((image) => image.src),
  };
}
