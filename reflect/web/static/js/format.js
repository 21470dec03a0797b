// Numbers and times in words.

const AGES = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const number = (value) => value.toLocaleString("en");
export const counted = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const dollars = (value) => `$${value.toFixed(value && value < 0.1 ? 3 : 2)}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const projectName = (project) => project.split("/").at(-1);

/** Notes are often dated by day alone, which a local time zone would move to another. */
export function day(stamp, parts = { day: "numeric", month: "short", year: "numeric" }) {
  return stamp
    ? new Date(stamp).toLocaleDateString("en", { ...parts, timeZone: "UTC" })
    : "Undated";
}

export function ago(stamp) {
  const seconds = (Date.now() - new Date(stamp)) / 1000;
  if (seconds > 30 * 86400) return day(stamp);
  const [unit, size] = AGES.find(([, size]) => seconds >= size) ?? [];
  return unit ? relative.format(-Math.floor(seconds / size), unit) : "just now";
}

/** `note.archived` as "Note archived". */
export const eventName = (type) => capital(type.replace(/^signal\./, "").replace(/[._]/g, " "));
