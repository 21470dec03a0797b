// Showing where a search's words are in its results, without touching the elements.

const WORDS = /[\p{L}\p{N}_./-]{2,}/gu;

/** Marks each place where a word of `query` starts a word of a card. */
export function markMatches(container, query) {
  if (!CSS.highlights) return;
  const words = (query.match(WORDS) ?? []).map((word) => word.replaceAll(".", "\\."));
  const pattern = new RegExp(`(?<![a-z0-9])(${words.join("|")})`, "gi");
  const parts = words.length ? container.querySelectorAll(".card :is(.title, .summary, .tag)") : [];
  const ranges = [...parts].flatMap(textNodes).flatMap((node) =>
    [...node.data.matchAll(pattern)].map(
      ({ index, 0: found }) =>
        new StaticRange({
          startContainer: node,
          startOffset: index,
          endContainer: node,
          endOffset: index + found.length,
        }),
    ),
  );
  CSS.highlights.set("match", new Highlight(...ranges));
}

const textNodes = (node) =>
  node instanceof Text ? [node] : [...node.childNodes].flatMap(textNodes);
