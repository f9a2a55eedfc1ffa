// Times the built command beside a baseline, and exits 1 if a figure is over its limit.
// Usage: npm run bench [-- MODE...], or npm run bench -- replay ARCHIVE..., or npm run bench -- ranking QUERIES CORPUS...,
// or npm run bench -- meaning MODELS [HOME]
import { MODES } from './modes.js';
import { rankingMode } from './ranking.js';

const words = process.argv.slice(2);
if (words[0] === 'ranking') {
  // It needs a corpus and has no limits, so it is not among the modes.
  await rankingMode(words.slice(1)).catch((error: Error) => {
    console.error(error.message);
    process.exit(2);
  });
  process.exit();
}
const paths = words[0] === 'replay' || words[0] === 'meaning' ? words.slice(1).filter((word) => !(word in MODES)) : [];
// Without the models' folder, `meaning` has nothing to measure.
const usual = Object.keys(MODES).filter((name) => name !== 'meaning');
const asked = words.filter((word) => !paths.includes(word));
for (const name of asked.length > 0 ? asked : usual) {
  const mode = MODES[name];
  if (!mode) {
    console.error(`There is no mode "${name}". The modes are ${Object.keys(MODES).join(', ')}.`);
    process.exit(2);
  }
  for (const [what, measured, limit] of await mode(paths)) {
    const over = !(measured <= limit);
    console.log(
      `${name.padEnd(8)} ${what.padEnd(44)} ${measured.toFixed(2).padStart(7)}  limit ${limit}${over ? '  OVER' : ''}`,
    );
    if (over) process.exitCode = 1;
  }
}
