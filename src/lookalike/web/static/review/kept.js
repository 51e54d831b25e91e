// The files that the user chose to keep in place of the best. This browser remembers them.

export const keptIds = () => JSON.parse(localStorage.getItem("kept") ?? "[]");

export function keptOf({ members }) {
  const ids = new Set(keptIds());
  return members.find(({ id }) => ids.has(id)) ?? members[0];
}

export function keep(member, { members }) {
  const others = new Set(members.map(({ id }) => id));
  const ids = keptIds().filter((id) => !others.has(id));
  localStorage.setItem("kept", JSON.stringify(member === members[0] ? ids : [...ids, member.id]));
}
