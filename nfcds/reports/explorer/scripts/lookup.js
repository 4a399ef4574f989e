// Reading the report for the current view.

import { data, state } from "explorer/state.js";

export function number(value, { decimals }, signed = false) {
  if (value == null) return "–";
  const sign = value < 0 || Object.is(value, -0) ? "-" : signed ? "+" : "";
  return sign + Math.abs(value).toFixed(decimals);
}

/** A row's paired difference from the baseline, if the two can be compared. */
export function difference({ key, label }, score) {
  const named = { key, label, score: score.name };
  if (key === state.baseline) return { ...named, mean: 0, text: "0", reading: "baseline" };
  const found = state.group.pairs[score.name][`${key} ${state.baseline}`];
  if (!found) return null;
  const [mean, low, high, reading, images] = found;
  const [middle, ...ends] = [mean, low, high].map((value) => number(value, score, true));
  const text = low === null ? middle : `${middle} [${ends.join(", ")}]`;
  return { ...named, mean, low, high, text, reading, images };
}

/** Generated samples only borrow the images' names. */
export function called(image) {
  const { rows, images } = state.group;
  const generated = rows.every(({ takes }) => takes.every((take) => take.generated));
  return generated ? `sample ${images.indexOf(image) + 1}` : image;
}

export const imageIndex = () => state.group.images.indexOf(state.image);

/** A row's run with the chosen seed. */
export const takeOf = (row) => row.takes[state.seed] ?? row.takes[0];

/** The rows in the viewer, each with its take. */
export function shown() {
  const rows = state.rows.map((key) => state.group.rows[key]);
  return rows.filter(takeOf).map((row) => ({ ...row, take: takeOf(row) }));
}

const entry = (pairs, name) => pairs?.find(([key]) => key === name)?.[1];

export const traceOf = (take) => entry(take.traces, state.image);

/** The frame that is as far through a trajectory as `step`, which runs from 0 to 1. */
export const frameOf = (trace) => Math.round(Math.min(state.step, 1) * (trace.calls.length - 1));

/** Where the current image's picture of this kind may be found, best first. */
export function sources(take, kind) {
  const [folder, list] = take.outside[kind] ?? [];
  const file = data.fileLists[list]?.[imageIndex()];
  const [url, exact] = data.blobs[entry(take.inside[kind], state.image)] ?? [];
  if (exact) return [{ url }];
  return [file && { url: folder + file }, url && { url, copy: true }].filter(Boolean);
}

function spectrum({ key, label, take }) {
  take.unpacked ??= new DataView(
    Uint8Array.from(atob(take.spectra), (c) => c.charCodeAt(0)).buffer,
  );
  return take.frequencies.flatMap((frequency, i) => {
    const steps = take.unpacked.getUint16(2 * (imageIndex() * take.frequencies.length + i), true);
    return steps ? { key, label, frequency, error: 10 ** (1 - steps / data.spectrumSteps) } : [];
  });
}

function bands({ key, label, take }) {
  const trace = traceOf(take);
  return ["error", "noise"].flatMap((kind) =>
    (trace?.[kind] ?? []).flatMap((line, frame) => {
      const place = {
        key,
        label,
        kind,
        frame,
        frames: trace.calls.length,
        call: trace.calls[frame],
      };
      return line.map((rms, i) => ({ ...place, band: trace.bands[i], rms }));
    }),
  );
}

function imageScores({ key, label, take }) {
  const columns = Object.entries(take.scores);
  return state.group.images.map((name, i) => ({
    key,
    label,
    name,
    ...Object.fromEntries(columns.map(([score, values]) => [score, values[i]])),
  }));
}

/** What the charts read, by name, and the parts of the state that each depends on. */
export const DATASETS = {
  rows: { needs: [], make: () => structuredClone(state.group.records) },
  differences: {
    needs: ["baseline"],
    make: () =>
      state.group.scores.flatMap((s) => state.group.rows.flatMap((r) => difference(r, s) ?? [])),
  },
  images: { needs: ["rows", "seed"], make: () => shown().flatMap(imageScores) },
  spectra: { needs: ["rows", "seed", "image"], make: () => shown().flatMap(spectrum) },
  bands: { needs: ["rows", "seed", "image"], make: () => shown().flatMap(bands) },
};
