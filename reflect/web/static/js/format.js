// Numbers, times and names in words.

export const CUES = {
  forbids: "Forbids",
  protects: "Protects",
  commands: "Comes up before",
  files: "Comes up at",
};
/** How a lesson came to be told. */
const MOMENTS = {
  session_start: "Told in the brief",
  brief: "Told in the brief",
  compaction: "Told after compaction",
  subagent_start: "Told to a subagent",
  prompt: "Reminded at a prompt",
  file: "Reminded at a file",
  call: "Reminded at a command",
  failure: "Reminded after a failure",
  command: "The agent asked",
};
const EVENTS = {
  "guard.stopped": "Call stopped",
  "error.raised": "Error",
  "search.ran": "Search",
  "undo.applied": "Undone",
};
const DATE_ONLY = /^[\d-]+(T00:00:00Z)?$/;
const CLIENTS = { claude: "Claude Code", opencode: "OpenCode" };
const AGES = [
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
];
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export const number = (value) => value.toLocaleString("en");
export const counted = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;
export const noteCount = (n) => counted(n, "note");
export const dollars = (value) => `$${value.toFixed(value && value < 0.1 ? 3 : 2)}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const quoted = (text) => `“${text.length > 70 ? `${text.slice(0, 69)}…` : text}”`;
export const clientName = (client) => CLIENTS[client] ?? capital(client);

/** A project by its last part, with the folder to which a scope may be narrowed. */
export function placeName(scope) {
  const [project, folder] = scope.split("//");
  return [project.split("/").at(-1), folder].filter(Boolean).join("/");
}

export const where = ({ holds_in }) => (holds_in ? `in ${placeName(holds_in)}` : "everywhere");

/** The reader's own day. A date with no time of day is the same in every zone. */
export function day(stamp, parts = { day: "numeric", month: "short", year: "numeric" }) {
  if (!stamp) return "Undated";
  const timeZone = DATE_ONLY.test(stamp) ? "UTC" : undefined;
  return new Date(stamp).toLocaleDateString("en", { ...parts, timeZone });
}

export const moment = (stamp, parts = { dateStyle: "medium", timeStyle: "short" }) =>
  new Date(stamp).toLocaleString("en", parts);

export function ago(stamp) {
  const seconds = (Date.now() - new Date(stamp)) / 1000;
  if (seconds > 30 * 86400 || seconds < -3600 || DATE_ONLY.test(stamp)) return day(stamp);
  const [unit, size] = AGES.find(([, size]) => seconds >= size) ?? [];
  return unit ? relative.format(-Math.floor(seconds / size), unit) : "just now";
}

/** `note.archived` as "Note archived". */
export function eventName({ type, verdict, moment }) {
  if (type === "recall.served") return MOMENTS[moment] ?? "Reminded";
  if (type === "review.closed") return `${capital(verdict)} in review`;
  return EVENTS[type] ?? capital(type.replace(/^signal\./, "").replace(/[._]/g, " "));
}
