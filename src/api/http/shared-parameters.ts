import { groupBy } from '../../domain/group-by.ts';

type Parameter = { name?: string; required?: boolean; $ref?: string };

interface Document {
  paths: Record<string, Record<string, { parameters?: Parameter[] }>>;
  components: { parameters?: Record<string, Parameter> };
}

const SHARED_FROM = 3;

/** Moves the optional parameters that many operations have, such as those of paging, to `components`. */
export function withSharedParameters(given: object): object {
  const document = given as Document;
  const operations = Object.values(document.paths).flatMap((methods) => Object.values(methods));
  const optional = operations
    .flatMap(({ parameters = [] }) => parameters)
    .filter(({ required }) => !required);
  const alike = [...groupBy(optional, (parameter) => JSON.stringify(parameter)).values()];
  const shared: Record<string, Parameter> = {};
  const references = new Map<Parameter, Parameter>();
  for (const uses of alike
    .filter(({ length }) => length >= SHARED_FROM)
    .sort((a, b) => b.length - a.length)) {
    const [first] = uses;
    const namesakes = Object.values(shared).filter(({ name }) => name === first.name).length;
    const name = `${first.name}${namesakes > 0 ? namesakes + 1 : ''}`;
    shared[name] = first;
    for (const use of uses) references.set(use, { $ref: `#/components/parameters/${name}` });
  }
  for (const operation of operations)
    operation.parameters &&= operation.parameters.map((each) => references.get(each) ?? each);
  return { ...document, components: { ...document.components, parameters: shared } };
}
