import { expect } from 'chai';
import { z } from 'zod';
import { webRoutes } from '../../src/api/web/index.ts';
import { write } from '../support/actions.ts';
import { routes, statusOf } from '../support/client.ts';
import { useService } from '../support/service.ts';

describe('the OpenAPI document and the explorer', () => {
  const kith = useService();
  let document, operations;

  before(async () => {
    document = (await kith.anonymous.get('/swagger/v1/swagger.json')).body;
    operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
    );
  });

  it('describes each route once, with a name of its own and all its path parameters', () => {
    expect(document.openapi).to.match(/^3\.1\./);
    expect(operations.map(({ method, path }) => `${method.toUpperCase()} ${path}`)).to.have.members(
      routes
        .filter((route) => !route.path.startsWith('/swagger') && !webRoutes.includes(route))
        .map(({ method, path }) => `${method} ${path}`),
    );
    expect(new Set(operations.map(({ operationId }) => operationId)).size).to.equal(operations.length);
    for (const { path, parameters = [] } of operations) {
      const declared = parameters.filter((each) => each.in === 'path' && each.required);
      expect(
        declared.map(({ name }) => `{${name}}`),
        path,
      ).to.have.members(path.match(/{\w+}/g) ?? []);
    }
  });

  it('has no two paths that differ only in the names of their parameters', () => {
    const shapes = Object.keys(document.paths).map((path) => path.replace(/{\w+}/g, '{}'));
    expect(shapes).to.deep.equal([...new Set(shapes)]);
  });

  it('refers only to schemas that it holds', () => {
    const names = [...JSON.stringify(document).matchAll(/"\$ref":"#\/components\/schemas\/([^"]+)"/g)];
    expect(document.components.schemas).to.include.keys([...new Set(names.map(([, name]) => name))]);
  });

  it('gives the limits of text, and offers Idempotency-Key on writes', () => {
    const { parameters, requestBody } = document.paths['/api/Comment'].post;
    expect(parameters).to.deep.include({ $ref: '#/components/parameters/Idempotency-Key' });
    expect(document.components.parameters['Idempotency-Key']).to.include({ in: 'header' });
    expect(requestBody.content['application/json'].schema.properties.content.maxLength).to.equal(5000);
  });

  it('gives each operation the refusals that it can answer with', () => {
    const statusesOf = (path, method) => Object.keys(document.paths[path][method].responses).join(' ');
    expect(statusesOf('/api/Comment', 'post')).to.equal('201 400 401 403 404 409 429 default');
    expect(statusesOf('/api/badges', 'get')).to.equal('200 401 429 default');
  });

  it('says which enum fields are required', () => {
    const { schema } = document.paths['/api/notification'].post.requestBody.content['application/json'];
    expect(schema.required).to.include('type').and.not.include('priority');
  });

  it('has response schemas that real answers fit and wrong ones do not', async () => {
    const ann = await kith.member('ann');
    const { body } = await ann.get(`/api/Post/${(await write(ann)).id}`);
    const { schema } = document.paths['/api/Post/{postId}'].get.responses[200].content['application/json'];
    const standalone = JSON.stringify({ ...schema, $defs: document.components.schemas });
    const documented = z.fromJSONSchema(
      JSON.parse(standalone.replaceAll('#/components/schemas/', '#/$defs/')),
    );
    expect(documented.safeParse(body).error).to.equal(undefined);
    expect(documented.safeParse({ ...body, data: { ...body.data, author: 'ann' } }).success).to.equal(false);
  });

  it('serves every file of the explorer itself, and no other', async () => {
    const page = (await kith.anonymous.get('/swagger/')).bytes.toString();
    const addresses = [...page.matchAll(/(?:href|src)="([^"]+)"/g)].map(([, address]) => address);
    expect(addresses).to.have.length(4);
    for (const address of addresses) {
      expect(address).to.match(/^\/swagger\//);
      expect(await statusOf(kith.anonymous.get(address)), address).to.equal(200);
    }
    expect(await statusOf(kith.anonymous.get('/swagger/..%2Fexpress%2Fpackage.json'))).to.equal(404);
  });

  it('can be turned off', async () => {
    await kith.restart({ SWAGGER_ENABLED: 'false' });
    for (const address of ['/swagger', '/swagger/v1/swagger.json'])
      expect(await statusOf(kith.anonymous.get(address))).to.equal(404);
  });
});
