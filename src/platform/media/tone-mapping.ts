// Made of filters that every ffmpeg has. The usual one, zscale, is missing from Homebrew's and conda-forge's.

/** The light, in nits, of a signal from 0 to 1, by ffmpeg's name for each HDR transfer function (BT.2100). */
const NITS: Readonly<Record<string, (signal: string) => string>> = {
  'arib-std-b67': (v) =>
    `1000*pow(if(lte(${v},0.5),${v}*${v}/3,(exp((${v}-0.55991073)/0.17883277)+0.28466892)/12),1.2)`,
  smpte2084: (v) =>
    `10000*pow(max(pow(${v},1/78.84375)-0.8359375,0)/(18.8515625-18.6875*pow(${v},1/78.84375)),1/0.1593017578125)`,
};

const WHITE_NITS = 203;
/** In units of white: light is kept as it is up to the knee, and from there to the peak it is compressed. */
const KNEE = 0.3;
const PEAK = 10;
const BT2020_TO_BT709 =
  'rr=1.6605:rg=-0.5876:rb=-0.0728:gr=-0.1246:gg=1.1329:gb=-0.0083:br=-0.0182:bg=-0.1006:bb=1.1187';

/** Leaves the knee at a slope of 1, and reaches 1 at the peak. */
function compress(light: string): string {
  const bend = 1 / (1 - KNEE) - 1 / (PEAK - KNEE);
  const over = `max(${light}-${KNEE},0)`;
  return `min(${light},${KNEE})+${over}/(1+${bend}*${over})`;
}

function eachChannel(curve: (value: string) => string): string {
  const table = `'maxval*min(${curve('(val/maxval)')},1)'`;
  return `lutrgb=r=${table}:g=${table}:b=${table}`;
}

/** The filters that bring HDR down to ordinary colours, and none for a video that has them already. */
export function toneMapping(transfer = ''): string[] {
  const nits = NITS[transfer];
  if (!nits) return [];
  return [
    'scale=in_color_matrix=bt2020:out_range=pc',
    'format=gbrp16le',
    eachChannel((signal) => compress(`${nits(signal)}/${WHITE_NITS}`)),
    `colorchannelmixer=${BT2020_TO_BT709}`,
    eachChannel((light) => `pow(${light},1/2.4)`),
    'scale=out_color_matrix=bt709:out_range=tv',
    'format=yuv420p',
    'setparams=color_primaries=bt709:color_trc=bt709:colorspace=bt709',
  ];
}
