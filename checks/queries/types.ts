import pg from 'pg';
import ts from 'typescript';

const { TypeFlags, SymbolFlags } = ts;
const { builtins } = pg.types;

const partsOf = (type) => (type.isUnion() ? type.types : [type]);
const isAbsent = ({ flags }) => flags & (TypeFlags.Null | TypeFlags.Undefined | TypeFlags.Void);

/** Some value of a type. Each `variant` takes another branch of every union; the first leaves out what it can. */
export function sampleOf(checker, type, variant, known) {
  const sample = (each, depth) => {
    const parts = partsOf(each);
    const chosen = parts[variant % parts.length];
    const name = (chosen.aliasSymbol ?? chosen.getSymbol())?.name;
    if (Object.hasOwn(known, name)) return known[name];
    if (isAbsent(chosen) || depth > 5) return chosen.flags & TypeFlags.Null ? null : undefined;
    if (chosen.isLiteral()) return chosen.value;
    if (chosen.flags & TypeFlags.BooleanLike) return chosen.intrinsicName === 'true';
    if (chosen.flags & TypeFlags.StringLike) return '2001-01-01';
    if (chosen.flags & TypeFlags.NumberLike) return variant === 2 ? 1000 : 1;
    if (chosen.flags & TypeFlags.BigIntLike) return 1n;
    if (chosen.getCallSignatures().length > 0) return () => undefined;
    if (checker.isArrayType(chosen))
      return partsOf(checker.getTypeArguments(chosen)[0]).map((item) => sample(item, depth + 1));
    if (checker.isTupleType(chosen))
      return checker.getTypeArguments(chosen).map((item) => sample(item, depth + 1));
    return Object.fromEntries(
      chosen.getProperties().map((field) => [field.name, sample(checker.getTypeOfSymbol(field), depth + 1)]),
    );
  };
  return sample(type, 0);
}

function kindOf(checker, type) {
  if (type.flags & TypeFlags.StringLike) return 'string';
  if (type.flags & TypeFlags.NumberLike) return 'number';
  if (type.flags & TypeFlags.BooleanLike) return 'boolean';
  return checker.isArrayLikeType(type) ? 'array' : checker.typeToString(type);
}

/** What the driver makes of a column, with Kith's parsers. JSON can be anything. */
function kindOfColumn({ dataTypeID }, arrayTypes) {
  const is = (...names) => names.some((name) => builtins[name] === dataTypeID);
  if (is('JSON', 'JSONB')) return undefined;
  if (is('INT2', 'INT4', 'INT8', 'FLOAT4', 'FLOAT8')) return 'number';
  if (is('BOOL')) return 'boolean';
  return arrayTypes.has(dataTypeID) ? 'array' : 'string';
}

export function mismatches(checker, row, columns, arrayTypes) {
  return checker.getPropertiesOfType(row).flatMap((field) => {
    const column = columns.findLast(({ name }) => name === field.name);
    if (!column) return field.flags & SymbolFlags.Optional ? [] : `no column is named "${field.name}"`;
    const given = kindOfColumn(column, arrayTypes);
    const expected = partsOf(checker.getTypeOfSymbol(field)).filter((part) => !isAbsent(part));
    const kinds = expected.map((part) => kindOf(checker, part));
    return !given || kinds.includes(given) || kinds.includes('unknown')
      ? []
      : `"${field.name}" is a ${given}, not ${kinds[0]}`;
  });
}
