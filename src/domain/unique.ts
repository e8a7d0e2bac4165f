/** For the lists that areas add to: of two things with one name, one would be lost in silence. */
export function requireUnique(kind: string, names: readonly string[]): void {
  const twice = names.find((name, index) => names.indexOf(name) !== index);
  if (twice !== undefined) throw new Error(`More than one ${kind} is named ${twice}.`);
}
