/** A page's JavaScript blocks as one program, and the lines that its comments say it prints. */
export function programOn(page) {
  const program = [...page.matchAll(/^```js\n(.*?)^```/gms)].map(([, block]) => block).join('\n');
  const promised = [...program.matchAll(/^console\.log\(.*\); \/\/ (.*)$/gm)].map(([, line]) => line);
  return { program, promised };
}
