// Finds keys in a text. A key is singular and in lower case; the text is however it was written.

// Endings of the singular, and what the plural makes of them. Stems would mark "heating" for "heat".
const PLURALS = [
  ["y", "ies"], ["f", "ves"], ["fe", "ves"], ["is", "es"], ["um", "a"], ["on", "a"], ["us", "i"],
  ["a", "ae"], ["ex", "ices"], ["ix", "ices"], ["man", "men"], ["child", "children"],
  ["person", "people"], ["ouse", "ice"], ["foot", "feet"], ["tooth", "teeth"], ["goose", "geese"],
  ["al", "aux"], ["ail", "aux"], ["u", "ux"], ["z", "ces"], ["um", "en"],
];
const REGULAR = "(?:e?s)?";
// German, Dutch and Italian endings, which in English would make other words.
const OTHERS = { de: "(?:e[mnrs]?|[mnrs]|nen)?", nl: "(?:'?s|e|en)?" };
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]/u;
const LETTER = /[\p{L}\p{N}]/u;
const GAP = "[\\s\\-‐‑–]";

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

// Folds case, accents and apostrophes, one code unit for one, so that positions stay true.
function folded(text) {
  return text.replace(/[^\0-@[-\x7f]/g, (letter) => {
    if (letter === "’") return "'";
    const lower = letter.toLowerCase();
    return lower < "\u0250" ? lower.normalize("NFD")[0] : lower[0];
  });
}

function wordPattern(word, language) {
  const irregular = PLURALS.filter(([end]) => word.endsWith(end) && (word.length > 3 || word === "man"));
  const forms = irregular.map(([end, plural]) => escaped(word.slice(0, -end.length)) + plural);
  if (language === "it" && word.length > 3) forms.push(`${escaped(word.slice(0, -1))}h?[ei]`);
  return `(?:${[escaped(word) + (OTHERS[language] ?? REGULAR), ...forms].join("|")})(?:'s?(?=\\s))??`;
}

function keyPattern(key, language) {
  const words = folded(key).split(new RegExp(`${GAP}+`, "u")).filter(Boolean);
  const body = words.map((word) => wordPattern(word, language)).join(`${GAP}{0,20}`);
  const spaced = (letter) => LETTER.test(letter) && !UNSPACED.test(letter);
  const edge = "[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\p{N}]";
  const [before, after] = [spaced(key[0]) ? `(?<!${edge})` : "", spaced(key.at(-1)) ? `(?!${edge})` : ""];
  return words.length ? `${before}(${body})${after}` : "((?!))";
}

// Returns a function from a text to its [{start, end, key}], in order; the longest key wins.
export function marker(keys, language) {
  const longest = keys.filter((key) => typeof key === "string" && key).sort((a, b) => b.length - a.length);
  if (!longest.length) return () => [];
  const pattern = new RegExp(longest.map((key) => keyPattern(key, language)).join("|"), "gu");
  return (text) =>
    [...folded(text).matchAll(pattern)].map((found) => ({
      start: found.index,
      end: found.index + found[0].length,
      key: longest[found.slice(1).findIndex((group) => group !== undefined)],
    }));
}
