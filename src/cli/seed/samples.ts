export interface SamplePost {
  readonly caption: string;
  readonly pictures?: number;
  readonly poll?: string[];
  readonly comments: readonly string[];
}

/** The newest posts, which are the first that anyone sees. */
export const POSTS: readonly SamplePost[] = [
  {
    caption: 'Left the house at five to see this. No regrets, apart from the socks. #outdoors',
    pictures: 1,
    comments: ['That light! Is this from the top of Lantern Hill?', 'Wake me next time. I mean it.'],
  },
  {
    caption: 'The street supper is on. What should the big pot be this year? #food',
    poll: ['Lentil curry', 'Fish stew', 'Mushroom risotto'],
    comments: ['I can bring two tables and a dozen chairs.', 'Whoever votes risotto does the stirring.'],
  },
  {
    caption: 'Three days, forty miles, one blister. The ridge path is open again. #outdoors #weekend',
    pictures: 3,
    comments: ['How muddy is the stretch past the mill?', 'Saving this for the spring.'],
  },
  {
    caption:
      'The repair café fixed eleven things today: six lamps, four bicycles and one very old teddy bear. #repair',
    comments: ['The bear is ours. There were tears. Thank you!'],
  },
  {
    caption: 'صباح الخير يا جيران! الخبز جاهز، ومن يصل أولاً يأخذ الرغيف الساخن. #food',
    comments: ['On my way.', 'شكراً جزيلاً!'],
  },
  { caption: 'The view from the last ferry home.', pictures: 1, comments: ['Best commute in town.'] },
  {
    caption: 'Which evenings suit you for the reading circle? #books',
    poll: ['Monday', 'Wednesday', 'Sunday'],
    comments: ['Any day, as long as nobody spoils the ending again.'],
  },
  {
    caption:
      'Free to a good home: thirty tomato seedlings. I planted the whole packet, assuming most would die. #garden',
    comments: ['Four for me, please.', 'This happens every year and we love you for it.'],
  },
  {
    caption: 'Same hill, morning and evening. #outdoors',
    pictures: 2,
    comments: ['The second one belongs on a wall.'],
  },
  {
    caption: 'The choir needs two more tenors. Or one, if he is loud. #music',
    comments: ['Does enthusiasm count?'],
  },
  {
    caption: '今日は丘の上まで散歩しました。風が気持ちよかったです。',
    pictures: 1,
    comments: ['きれいですね！'],
  },
  {
    caption: 'Found on Mill Lane: one red mitten, very small. It is waiting on the library railings.',
    comments: [],
  },
  {
    caption: 'First try at painting outdoors. The wind had opinions.',
    pictures: 1,
    comments: ['Keep going!'],
  },
  {
    caption: 'A year ago I knew nobody here. Today six people helped me carry a piano. Thank you.',
    comments: ['My back says you are welcome.'],
  },
  {
    caption: 'Everything I saw on the way to buy milk. #weekend',
    pictures: 4,
    comments: ['Did you get the milk?'],
  },
];

/** Those without a colour have a picture. */
export const STORIES: readonly { text: string; colour?: string }[] = [
  { text: 'Up before the birds' },
  { text: 'Soup at mine from six. Bring a spoon.', colour: '#c2410c' },
  { text: 'Nearly at the top' },
  { text: 'Passed my driving test!', colour: '#3b4bb0' },
  { text: 'Lunch break' },
  { text: 'Who has my ladder?', colour: '#0f766e' },
  { text: 'Goodnight, harbour' },
];

/** The members take turns to speak. A conversation with a name is a group. */
export const CHATS: readonly { name?: string; lines: readonly string[] }[] = [
  {
    lines: [
      'Are you still up for the walk on Saturday?',
      'Yes! What time?',
      'Eight, at the mill. I will bring coffee.',
      'Then I will bring buns.',
      'Perfect. See you there ☀️',
    ],
  },
  { lines: ['I finished the book.', 'And?', 'I need to talk about chapter twelve.', 'I told you!'] },
  { lines: ['Thank you for the seedlings.', 'Water them in the morning, and talk to them kindly.'] },
  {
    name: 'Street supper',
    lines: [
      'We have the permit!',
      'Wonderful. I will make the signs.',
      'I have forty plates.',
      'Does anyone own a very long extension lead?',
    ],
  },
];

export const BLOGS = [
  {
    title: 'A year of walking the same hill',
    summary: 'What fifty-two Sundays on one path taught me about looking.',
    tags: ['outdoors'],
    content: `I meant to walk somewhere new every week. Then the bus route changed, and I was left with the hill behind my house.

## What changed

The hill, mostly not. But by March I knew which gate the robin owns, and by June I could tell the time from the shadow of the mast.

> You have not seen a place until it has bored you once.

## What to bring

- Dry socks
- Something hot to drink
- **No** headphones`,
  },
  {
    title: 'How to feed a whole street',
    summary: 'One pot, six tables and a list.',
    tags: ['food'],
    content: `Our first street supper had nine salads and no forks. Since then we have kept a list.

1. Ask for the permit a month ahead.
2. Cook **one** big thing, and let the rest be a surprise.
3. Seat newcomers in the middle.

Somebody always brings a guitar. Plan for that too.`,
  },
];
