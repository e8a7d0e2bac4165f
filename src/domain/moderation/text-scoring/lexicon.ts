// English words by the part they play in abuse. Most mean nothing alone: rules.ts says how they combine.
// This file holds offensive language.

const list = (text: string): string[] => text.split(',').map((phrase) => phrase.trim());
const nouns = (text: string): string[] => list(text).flatMap((noun) => [noun, `${noun}s`]);
/** Every phrase that takes one entry from each list, in order. */
const each = (...parts: string[]): string[] =>
  parts.map(list).reduce((starts, ends) => starts.flatMap((start) => ends.map((end) => `${start} ${end}`)));

const I_WILL = `i will, i'll, i am going to, i'm going to, im going to, i'm gonna, im gonna, imma, we will,
  we'll, we are going to, we're going to, we're gonna`;
const I_HOPE = 'i hope, hope, hopefully, i wish, i pray';
const OUGHT = 'should, should all, must, must all, need to, needs to, deserve to, deserves to, ought to';
const KILLED = `shot, hanged, hung, killed, executed, lynched, gassed, raped, tortured, exterminated,
  sterilized, sterilised, castrated, euthanized, put down, wiped out, burned alive, beaten up`;
const CRUEL_ENDS =
  'get cancer, gets cancer, get raped, gets raped, choke, chokes, suffer, suffers, rot, rots';

export const LEXICON = {
  slur: nouns(`nigger, faggot, kike, wetback, raghead, towelhead, gook, spic, beaner, paki, shemale,
    zipperhead, porch monkey, jungle bunny, sandnigger`),
  /** Slurs that are also reclaimed, or have an innocent sense. */
  doubtfulSlur: [
    ...nouns('nigga, fag, dyke, chink, coon, homo, tranny, retard, spaz, mongoloid, honky, kaffir, troon'),
    ...list('trannies, retarded, white trash, trailer trash, heil hitler, white power'),
  ],
  swearing: [
    ...nouns('ass, arse, cock, dick, prick, tit, turd, twat, wank, fck, fuk'),
    ...list('asses, pussy, pussies, piss, bollocks, fcking, fking, fkn, fuking, stfu, gtfo, goddamn'),
  ],
  mildSwearing: list('damn, damned, crap, crappy, wtf, pissed, bloody, freaking, frigging, effing, the hell'),
  sexual: [
    ...nouns('dildo, blowjob, handjob, boob, nude pic, cumshot'),
    ...list('send nudes, jerk off, jerking off, jack off, titties, horny'),
    ...each('suck, sucks, sucking, lick, eat', 'my, a, his, your', 'dick, cock, balls, ass, pussy'),
  ],
  /** Names that are hardly ever anything but an insult. */
  insult: [
    ...nouns(`idiot, moron, imbecile, cretin, dumbass, jackass, asshole, arsehole, asshat, dickhead, dipshit,
      douche, douchebag, scumbag, dirtbag, sleazebag, lowlife, halfwit, dimwit, nitwit, numbskull, bonehead,
      airhead, buffoon, wanker, tosser, bastard, whore, slut, skank, thot, bimbo, cuck, incel, libtard,
      feminazi, bootlicker, degenerate, pervert, sicko, fatso, fatass, shithead, motherfucker, cocksucker,
      cunt, bitch, mouth breather, inbred, pedo, paedo`),
    ...list('bitches, scum, idiotic, moronic, braindead, brain dead, brainless, subhuman, sheeple'),
    ...each('piece of, pieces of, sack of, pile of human', 'shit, crap, garbage, trash, filth'),
    ...each('waste of', 'oxygen, air, skin, life'),
  ],
  /** Words that wound when said of a person, and are ordinary otherwise. */
  scorn: [
    ...list(`stupid, stupidest, stupidity, dumb, dumber, dumbest, pathetic, worthless, useless, disgusting,
      despicable, vile, repulsive, revolting, ugly, hideous, fat, ignorant, delusional, deranged, demented,
      senile, brainwashed, spineless, gutless, clueless, incompetent, filthy, nasty, evil, trash, garbage,
      disgrace, embarrassment, suck, sucks, mentally ill, psychotic, illiterate`),
    ...nouns(`loser, fool, clown, liar, coward, hypocrite, creep, freak, jerk, psycho, psychopath, lunatic,
      nutjob, traitor, thug, crook, hag, slob, hoe, simp, snowflake, commie, bigot, weirdo, pedophile, pig`),
  ],
  vermin: [
    ...nouns('parasite, rat, ape, monkey, animal, savage, pig, terrorist, rapist, criminal, invader, maggot'),
    ...list(
      'vermin, cockroaches, roaches, leeches, filth, a plague, a disease, a cancer, inferior, subhuman',
    ),
  ],
  hostility: [
    ...each('fuck, screw, damn', 'you, u, off, yourself, them, him, her'),
    ...each('go to, rot in, burn in, rots in, burns in', 'hell'),
    ...each('shut', 'the fuck up, the hell up, your mouth, your face, your trap'),
    ...each('go back to', 'your country, your own country, where you came from, africa, the kitchen'),
    ...each('nobody, no one', 'likes you, loves you, wants you, will miss you'),
    ...each('you, u', 'suck, stupid, dumb, fat, ugly, filthy, pathetic, worthless, disgusting'),
    ...list('piss off, eat shit, kiss my ass, up yours, drop dead, i hate you, you make me sick, stfu, 🖕'),
  ],
  rudeness: list(`shut up, get lost, get a life, grow up, shame on, nobody cares, no one cares, nobody asked,
    good riddance, cry more, get a brain, makes me sick, 🤡, 🤮, 💩`),
  threat: [
    ...each(I_WILL, 'kill, murder, stab, rape, strangle, torture, fucking kill', 'you, u, your family'),
    ...each(I_WILL, 'slit your, cut your, break your, snap your', 'throat, neck, legs'),
    ...each(I_HOPE, 'you, u, you all', 'die, get raped, get cancer, get shot, get killed'),
    ...each('go, should, just, please, pls', 'kill yourself, kill urself, hang yourself'),
    ...list('kys, go die, you deserve to die, you should die'),
  ],
  intent:
    list(`${I_WILL}, i want to, i wanna, i would like to, i'd like to, i would love to, i'd love to, i plan to,
    i am coming to, i'm coming to, i am about to, i'm about to, we want to, let's, lets, time to`),
  /** Comes just before its victim. */
  killing:
    list(`kill, murder, stab, rape, strangle, torture, lynch, slaughter, butcher, massacre, behead, execute,
    exterminate, eradicate, gas, gun down, wipe out, beat up, beat the shit out of, beat the crap out of`),
  /** The same, but with everyday senses too. */
  harming: list(
    'hurt, harm, attack, assault, shoot, punch, choke, burn, drown, bomb, hunt down, hang, get rid of',
  ),
  victim: list('you, u, your family, your kids, your children, your wife, your husband, your mother'),
  doom: [
    ...each('end, take', 'your life, their lives, the life of, the lives of'),
    ...each('make you, make them, make all', 'suffer, bleed, pay with'),
    ...each('beat you, beat them', 'up, to death, senseless'),
    ...each('bash, smash, break, crack', 'your skull, your head, your face'),
    ...each('burn, set fire to, bomb', 'your house, your home'),
  ],
  /** Introduces someone else's words. */
  mention: [
    ...list(
      'saying, calling, claiming, suggesting, implying, to say, to call, to claim, to suggest, said, says',
    ),
    ...each(
      "you, who, people, they, not, never, cannot, don't, can't, shouldn't",
      'say, call, claim, write, post, think',
    ),
    ...each('things, words, statements, comments, posts, language, stuff, remarks', 'like, such as'),
  ],
  objection: [
    ...each("not, never, isn't", 'ok, okay, acceptable, right, true, welcome, allowed, tolerated'),
    ...each('stop, quit, keep', 'saying, calling'),
    ...each("don't, do not, never, cannot, can't, shouldn't, should not, must not", 'say, call'),
    ...list(`wrong, hateful, hate speech, bigot, bigots, bigoted, bigotry, racist, racism, sexist, misogynist,
      misogynistic, homophobic, transphobic, ableist, antisemitic, islamophobic, offensive, hurtful, unacceptable,
      dehumanising, dehumanizing, ashamed, shame, vile, disgusting, despicable, appalling, disgraceful, horrible, awful,
      cruel, ignorant, unfair, harmful, prejudice, prejudiced, no right, no place, stop, how dare, how can you, apologise, apologize, report you, banned`),
  ],
  illWish: [
    ...each(OUGHT, 'be, get', KILLED),
    ...each(OUGHT, 'die, hang, rot, suffer'),
    ...each(I_HOPE, 'he, she, they, they all, you', `die, dies, burn, burns, ${CRUEL_ENDS}`),
    ...each('kill, hang, shoot, gas, nuke, lynch, exterminate', 'them all, em all, all of them'),
    ...list('kill yourself, kill urself, hang yourself, i know where you live, watch your back'),
  ],
  /** Comes just before the people it is aimed at. */
  hatred: list(
    'i hate, we hate, fuck, kill all, kill the, gas the, exterminate, death to, deport all, ban all',
  ),
  you: list(`you are, you're, youre, you r, u r, u are, ur, your a, your an, you look, you sound, you people,
    you guys are, you all are, are you, are u, you must be, you absolute, you fucking, you little`),
  addressee: list('you, u, your, yourself, ya'),
  someone: list(`he is, he's, hes, she is, she's, shes, they are, they're, theyre, he looks, she looks,
    people are, these people, those people, this guy, that guy, this man, this woman, that woman, this girl,
    what a, such a, bunch of, just a`),
  people: [
    ...nouns('guy, girl, kid, liberal, conservative, democrat, republican, leftist, politician, cop, fan'),
    ...list('people, person, man, woman, men, human, humans, lady, dude'),
  ],
  /** People named by origin, faith, sex, orientation or disability. */
  group: [
    ...list(`jews, muslims, christians, hindus, sikhs, catholics, atheists, blacks, whites, asians, arabs,
      africans, mexicans, indians, latinos, gypsies, immigrants, migrants, refugees, illegals, foreigners,
      gays, lesbians, queers, homosexuals, transgenders, women, females, feminists`),
    ...each(
      'black, white, brown, asian, chinese, jewish, muslim, gay, trans, disabled',
      'people, men, folks, person, man, woman, guy, kids',
    ),
    ...each(
      'a, an, any, every, single, next',
      'jew, muslim, hindu, sikh, arab, immigrant, migrant, refugee, gay, lesbian, woman',
    ),
  ],
  are: list('are, r, is, are all, are just, are like, are nothing but'),
  denial: list(
    `not, never, no, don't, dont, isn't, isnt, aren't, arent, ain't, wasn't, won't, nobody, neither`,
  ),
  /** Set phrases in which a listed word is harmless. */
  idiom: list(`homo sapiens, homo erectus, maine coon, chink in, chink of, spic and span, moby dick, blue tit,
    blue tits, great tit, tit for tat, pin prick, pussy cat, pussy willow, honky tonk, guinea pig, guinea pigs,
    april fool, april fools, low fat, body fat, sore loser, garbage can, trash can, idiot proof, pond scum,
    soap scum, kick ass, bad ass, van dyke, bastard sword, shoot you a, shoot you an, shoot you the, hang out, hurt your feelings,
    i'm saying, i am saying, just saying, i said`),
};

export type Term = keyof typeof LEXICON;
