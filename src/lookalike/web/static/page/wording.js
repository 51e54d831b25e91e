// Numbers, dates and paths in words.

export const counted = (number, noun, plural = `${noun}s`) => `${number.toLocaleString()} ${number === 1 ? noun : plural}`;
export const dimensions = ({ width, height }) => `${width} × ${height}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function bytes(size) {
  if (size < 1e6) return `${Math.ceil(size / 1e3)} kB`;
  return size < 1e9 ? `${(size / 1e6).toFixed(1)} MB` : `${(size / 1e9).toFixed(2)} GB`;
}

export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;

/** For "2008-10". */
export function monthName(month) {
  return new Date(`${month}-15T12:00`).toLocaleDateString(undefined, { month: "long", year: "numeric" });
}

export const moment = (date) => new Date(date).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

// A backslash parts folders only in a Windows path; elsewhere it may be part of a name.
const partsOf = (path) => path.split(path.startsWith("/") ? "/" : /[\\/]/).filter(Boolean);

export const nameOf = (path) => partsOf(path).at(-1) ?? path;

/** A file's folder, starting from the served folder that holds it: "Pictures/2008/Italy". */
export function folderOf(path, roots) {
  const parts = partsOf(path);
  const root = roots.map(partsOf).find((each) => each.every((part, i) => part === parts[i])) ?? [];
  return parts.slice(Math.max(0, root.length - 1), -1).join("/");
}
