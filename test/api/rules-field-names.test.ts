import { expect } from 'chai';
import { write } from '../support/actions.ts';
import { dataOf, statusOf } from '../support/client.ts';
import { rejection } from '../support/eventually.ts';
import { connect } from '../support/hubs.ts';
import { formOf, jpeg } from '../support/media.ts';
import { useService } from '../support/service.ts';

describe('the names of fields', () => {
  const kith = useService();
  let ann;
  let bob;
  before(async () => {
    [ann, bob] = await kith.members('ann', 'bob');
  });
  const post = (body, query = '') => ann.post(`/api/Post/users/${ann.id}${query}`, body);
  async function refusedField(call) {
    const { status, error } = await call;
    expect(status).to.equal(400);
    return Object.keys(error.details).join();
  }

  it('are read in any case in JSON, forms and files', async () => {
    const bodies = [
      { Caption: 'Mine', Visibility: 'Private' },
      new URLSearchParams({ CAPTION: 'Mine', VISIBILITY: 'private' }),
      formOf(['Caption', 'Mine'], ['Visibility', 'Private'], ['MediaFiles', await jpeg()]),
    ];
    const made = await Promise.all(bodies.map((body) => dataOf(post(body))));
    for (const each of made) expect(each).to.include({ caption: 'Mine', visibility: 'OnlyMe' });
    expect(made[2].media).to.have.length(1);
    const { id } = await write(ann);
    await dataOf(ann.put(`/api/Post/${id}`, { Visibility: 'OnlyMe' }));
    expect(await statusOf(bob.get(`/api/Post/${id}`))).to.equal(404);
  });

  it('are read in any case in queries, claims about the caller included', async () => {
    await Promise.all([write(bob), write(bob)]);
    expect(await dataOf(ann.get(`/api/Post/users/${bob.id}/posts?Limit=1`))).to.have.length(1);
    expect(await statusOf(ann.get(`/api/Authentication/me?UserID=${bob.id}`))).to.equal(403);
  });

  it('are read in any case in hub arguments and nested objects, but not in a free-form object', async () => {
    const hub = await connect(ann, '/hubs/chat');
    expect(await hub.invoke('SendMessage', { RecipientId: bob.id, Content: 'Hi' })).to.include({
      content: 'Hi',
    });
    expect((await rejection(hub.invoke('SendMessage', { text: 'Hi' }))).message).to.include(
      'VALIDATION_ERROR',
    );

    const admin = await kith.staff();
    const campaign = { subject: 'News', body: 'Hello', Audience: { JoinedAfter: '2030-01-01' } };
    expect((await dataOf(admin.post('/api/EmailCampaign', campaign))).audience).to.have.keys('joinedAfter');
    const notice = {
      userId: ann.id,
      type: 'General',
      title: 'A',
      message: 'B',
      ActionData: { Key: 1, key: 2 },
    };
    expect(JSON.parse((await dataOf(admin.post('/api/notification', notice))).actionData)).to.include({
      Key: 1,
      key: 2,
    });
  });

  it('may not slip where they decide who may see', async () => {
    const admin = await kith.staff();
    const { id } = await write(ann);
    const ticket = await dataOf(ann.post('/api/tickets', { subject: 'Help', description: 'Please' }));
    for (const [field, send] of [
      ['visibilty', (slip) => post({ caption: 'Mine', ...slip })],
      ['privacy', (slip) => post({ caption: 'Mine', ...slip })],
      ['Visiblity', (slip) => ann.put(`/api/Post/${id}`, { caption: 'Mine', ...slip })],
      ['visibiliy', (slip) => bob.post(`/api/Post/${id}/share`, { caption: 'Mine', ...slip })],
      ['privcy', (slip) => ann.post(`/api/Story/users/${ann.id}`, { content: 'Mine', ...slip })],
      ['allowed_user_ids', (slip) => ann.post(`/api/Story/users/${ann.id}`, { content: 'Mine', ...slip })],
      ['staus', (slip) => ann.post('/api/Blog', { title: 'Mine', content: 'Text', ...slip })],
      [
        'internal',
        (slip) => admin.post('/api/ticket-comments', { ticketId: ticket.id, content: 'A', ...slip }),
      ],
      ['joinedAftr', (slip) => admin.post('/api/EmailCampaign', { subject: 'A', body: 'B', audience: slip })],
    ]) {
      expect(await refusedField(send({ [field]: 'Private' }))).to.equal(field);
    }
    expect(await refusedField(post({ caption: 'Mine' }, '?visibility=Private'))).to.equal('visibility');
  });

  it('may not come in two spellings that disagree', async () => {
    expect(await refusedField(post({ caption: 'A', visibility: 'Public', Visibility: 'OnlyMe' }))).to.equal(
      'visibility',
    );
    expect(await refusedField(ann.get(`/api/Post/users/${bob.id}/posts?limit=1&LIMIT=2`))).to.equal('limit');
    expect(await statusOf(post({ caption: 'A', Caption: 'A', mood: 'fine' }))).to.equal(201);
  });

  it('must include one that is known', async () => {
    const change = (body) => ann.put('/api/Authentication/update-profile', body);
    expect(await refusedField(change({ email: 'new@example.com' }))).to.equal('email');
    expect(await statusOf(change({}))).to.equal(200);
  });
});
