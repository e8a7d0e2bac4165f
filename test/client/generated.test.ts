import { readFile } from 'node:fs/promises';
import { parseEnv } from 'node:util';
import { expect } from 'chai';
import { HUB_TYPES_FILE, hubTypesText, OPENAPI_FILE, openApiText } from '../../scripts/generate/interface.ts';
import { readSettings } from '../../src/platform/settings.ts';

describe('the committed description of the interface', () => {
  for (const [name, file, current] of [
    ['openapi.json', OPENAPI_FILE, openApiText],
    ['hub-types.ts', HUB_TYPES_FILE, hubTypesText],
  ]) {
    it(`has a current ${name}`, async () => {
      const isCurrent = (await readFile(file, 'utf8')) === current();
      expect(isCurrent, `${name} is stale. Run "npm run generate", and commit it`).to.equal(true);
    });
  }

  it('does not require the arguments of a hub method that have a default', () => {
    const { schemas } = JSON.parse(openApiText()).components;
    const argumentsOf = (method) => schemas[`Hub.method.${method}`].properties.arguments;
    expect(argumentsOf('Typing').required).to.deep.equal(['conversationId']);
    expect(argumentsOf('SendMessage').properties.message).to.not.have.property('required');
    expect(schemas['Hub.method.Typing'].required).to.deep.equal(['arguments']);
  });
});

describe('.env.example', () => {
  it('sets nothing as it is, and shows only real settings with valid values', async () => {
    const example = await readFile(new URL('../../.env.example', import.meta.url), 'utf8');
    expect(parseEnv(example)).to.deep.equal({});
    const shown = parseEnv(example.replace(/^# (\w+=)/gm, '$1'));
    const secrets = {
      MASTER_KEY: 'A'.repeat(43),
      JWT_SECRET: 'A'.repeat(43),
      VAPID_PRIVATE_KEY: 'A'.repeat(43),
    };
    const given = { ...shown, ...secrets, S3_ACCESS_KEY_ID: 'id', S3_SECRET_ACCESS_KEY: 'key' };
    expect(shown).to.include.keys('PORT', ...Object.keys(secrets));
    expect(readSettings(given)).to.include.keys(Object.keys(shown));
  });
});
