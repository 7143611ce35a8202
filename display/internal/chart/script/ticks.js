// Positions along an axis, and its ticks. ECharts draws the ticks, but its own choice will not do: it labels the
// ends of a zoomed axis, leaves a logarithmic one bare within a decade, and rounds very small numbers to zero.
import { clamp } from './util.js';

/** @type {(axis: Axis, value: number) => number} */
const stretch = (axis, value) => axis.log ? Math.log10(value) : value / 2;

/**
 * Returns how far along the axis a value lies: 0 at its minimum and 1 at its maximum.
 * @type {(axis: Axis, value: number) => number}
 */
export const shareOf = (axis, value) => {
  const lo = stretch(axis, axis.min);
  return (stretch(axis, value) - lo) / (stretch(axis, axis.max) - lo);
};

/**
 * The inverse of shareOf.
 * @type {(axis: Axis, share: number) => number}
 */
export const valueAt = (axis, share) => {
  const stretched = stretch(axis, axis.min) * (1 - share) + stretch(axis, axis.max) * share;
  return axis.log ? 10 ** stretched : 2 * stretched;
};

/** @type {(power: number) => string} */
const powerOfTen = power => '10' + [...String(power)].map(c => '⁰¹²³⁴⁵⁶⁷⁸⁹'[Number(c)] ?? '⁻').join('');

/**
 * Writes a number with the digits that tell it from one a step away.
 * @type {(value: number, step: number) => string}
 */
export const formatNumber = (value, step) => {
  const size = Math.abs(value);
  if (size < step / 2 || size === 0) return '0';
  const digits = clamp(Math.floor(Math.log10(size) + 1e-9) - Math.floor(Math.log10(step) + 1e-9) + 1, 1, 16);
  const rounded = Number(size.toPrecision(digits));
  const sign = value < 0 ? '−' : '';
  if (rounded >= 1e-4 && (rounded < 1e6 || digits > 5 && rounded < 1e16)) return sign + rounded;
  const [mantissa, power] = rounded.toExponential().split('e');
  return sign + (mantissa === '1' ? '' : mantissa + '×') + powerOfTen(Number(power));
};

/** @type {(axis: Axis, count: number) => Tick[]} */
const evenTicks = (axis, count) => {
  const rough = axis.max / count - axis.min / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(unit * ([1, 2, 5].find(m => m * unit * 1.35 >= rough) ?? 10), axis.whole ? 1 : 0);
  const first = Math.ceil(axis.min / step - 1e-9);
  const length = clamp(Math.floor(axis.max / step + 1e-9) - first + 1, 0, 50);
  return Array.from({ length }, (_, i) => {
    const value = clamp((first + i) * step, axis.min, axis.max);
    const label = formatNumber(value, step);
    // Fractions get the same number of decimals each: 0.5, 1.0 and 1.5.
    if (step >= 1 || step < 1e-4) return { value, label };
    const decimals = Math.ceil(-Math.log10(step) - 1e-9);
    return { value, label: (label.startsWith('−') ? '−' : '') + Math.abs(value).toFixed(decimals) };
  });
};

/** @type {(axis: Axis, count: number) => Tick[]} */
const logTicks = (axis, count) => {
  const lo = Math.log10(axis.min);
  const hi = Math.log10(axis.max);
  if (hi - lo < 0.8) return evenTicks(axis, count);
  const stride = Math.ceil((hi - lo) / (1.4 * count));
  const multiples = 3 * (hi - lo) <= 1.4 * count || hi - lo < 1.5 ? [1, 2, 5] : [1];
  const asPowers = multiples.length === 1 && (lo < -4 || hi > 5);
  const ticks = [];
  for (let power = Math.floor(lo / stride) * stride; power <= hi + 1e-9; power += stride) {
    for (const multiple of multiples) {
      const value = Number(`${multiple}e${power}`);
      ticks.push({ value, label: asPowers && power !== 0 ? powerOfTen(power) : formatNumber(value, value) });
    }
  }
  return ticks;
};

/**
 * Moves a tick that names a stretch of the axis to the middle of what is visible of it.
 * @type {(tick: Tick, axis: Axis) => Tick}
 */
const followView = (tick, axis) => {
  const lo = Math.max(tick.value - (tick.reach ?? 0), axis.min);
  const hi = Math.min(tick.value + (tick.reach ?? 0), axis.max);
  return lo < hi ? { value: (lo + hi) / 2, label: tick.label } : tick;
};

/**
 * Returns the ticks within an axis: its own, or else about count of them at round numbers.
 * @type {(axis: Axis, count: number) => Tick[]}
 */
export const ticksOf = (axis, count) => {
  if (axis.hidden) return [];
  /** @type {(ticks: Tick[]) => Tick[]} */
  const within = ticks => ticks.filter(tick => tick.value >= axis.min && tick.value <= axis.max);
  if (axis.ticks) return within(axis.ticks.map(tick => followView(tick, axis)));
  const roundTicks = axis.log ? logTicks : evenTicks;
  const ticks = within(roundTicks(axis, clamp(count, 2.5, 10)));
  // One tick gives no scale.
  return ticks.length > 1 ? ticks : within(roundTicks(axis, 5));
};

/**
 * Drops the ticks that are nearer than the gap to the last one kept, on an axis of the given length.
 * @type {(ticks: Tick[], axis: Axis, length: number, gap: (a: Tick, b: Tick) => number) => Tick[]}
 */
export const thinTicks = (ticks, axis, length, gap) => {
  /** @type {Tick[]} */
  const kept = [];
  for (const tick of ticks) {
    const last = kept.at(-1);
    const distance = last ? length * Math.abs(shareOf(axis, tick.value) - shareOf(axis, last.value)) : 0;
    if (!last || distance >= gap(last, tick)) kept.push(tick);
  }
  return kept;
};
