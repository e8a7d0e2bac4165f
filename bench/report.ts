export const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function heading(...cells) {
  console.log();
  row(...cells);
  row(...cells.map(() => '---'));
}

export const atMost = (figure, target, unit = '') =>
  `${target}${unit}: ${figure <= target ? 'met' : 'MISSED'}`;
export const atLeast = (figure, target) => `${target}: ${figure >= target ? 'met' : 'MISSED'}`;
