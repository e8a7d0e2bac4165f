import ts from 'typescript';

// Asks the compiler where the read models are queried, and what row each place expects.

const QUERYING = [
  'query',
  'onlyRow',
  'slice',
  'changesSince',
  'queryIndex',
  'lookup',
  'lookupOne',
  'viewLookup',
];

export const isChecked = (path) => /\/src\/projections\/(?!engine\/)/.test(path);

export function openProgram() {
  const { options } = ts.getParsedCommandLineOfConfigFile('tsconfig.json', {}, ts.sys);
  return ts.createProgram(ts.sys.readDirectory(`${process.cwd()}/src/projections`, ['.ts']), options);
}

/** Takes a result apart: a lookup's function, a promise, a `Slice`, a list. */
function rowOf(checker, type) {
  const inner = checker.getNonNullableType(checker.getAwaitedType(type) ?? type);
  const [signature] = inner.getCallSignatures();
  if (signature) return rowOf(checker, signature.getReturnType());
  if (checker.isArrayType(inner)) return checker.getTypeArguments(inner)[0];
  return inner;
}

function siteOf(checker, call) {
  const callee = call.expression;
  const name = (ts.isPropertyAccessExpression(callee) ? callee.name : callee).getText();
  // The driver's own `query`, which an export uses for its cursor, asserts no type.
  if (!QUERYING.includes(name) || callee.getText() === 'client.query') return undefined;
  let row = rowOf(checker, checker.getTypeAtLocation(call));
  if (name === 'slice' || name === 'changesSince') {
    if (row.getSymbol()?.name !== 'Slice') return undefined;
    [row] = checker.getTypeArguments(row);
  }
  // A helper for any row is checked at its callers.
  if ((row.isIntersection() ? row.types : [row]).some((part) => part.isTypeParameter())) return undefined;
  const file = call.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(call.getStart());
  return { place: `${file.fileName.replace(/.*\/src\//, 'src/')}:${line + 1}`, callee, row };
}

export function sitesIn(checker, file) {
  const sites = [];
  (function visit(node) {
    if (ts.isCallExpression(node) && !/\.slice$/.test(node.expression.getText()))
      sites.push(siteOf(checker, node));
    ts.forEachChild(node, visit);
  })(file);
  return sites.filter(Boolean);
}

/** The file's text, with each site's callee passed through the global `atSite`. */
export function instrumented(file, sites, numberOf) {
  return sites
    .toSorted((a, b) => b.callee.getStart() - a.callee.getStart())
    .reduce((text, site) => {
      const { callee } = site;
      const wrapped = `globalThis.atSite(${numberOf(site)}, ${callee.getText()})`;
      return text.slice(0, callee.getStart()) + wrapped + text.slice(callee.getEnd());
    }, file.text);
}

/** The exported functions that give a promise, with the types of their parameters. */
export function queriesIn(checker, file) {
  return checker.getExportsOfModule(checker.getSymbolAtLocation(file)).flatMap((symbol) => {
    const [signature] = checker.getTypeOfSymbol(symbol).getCallSignatures();
    if (!/^(Promise|Async)/.test(signature?.getReturnType().getSymbol()?.name ?? '')) return [];
    return {
      name: symbol.name,
      parameters: signature.parameters.map((each) => checker.getTypeOfSymbol(each)),
    };
  });
}

export function exportedType(checker, program, path, name) {
  const file = program.getSourceFile(`${process.cwd()}/${path}`);
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(file));
  return checker.getDeclaredTypeOfSymbol(exported.find((symbol) => symbol.name === name));
}
