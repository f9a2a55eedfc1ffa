import { html } from '../look/html.js';

export const STYLESHEET = html`
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --line: #e3e6eb; --track: #eef0f4; --text: #1a1f29; --soft: #5d6675;
  --good: #17784a; --bad: #c23b3b; --rest: #aab2bf;
  --series-0: #4269d0; --series-1: #efab2e; --series-2: #3ca97a; --series-3: #8f6a52;
  --series-4: #ee7fa8; --series-5: #37b0cc; --series-6: #8a5cd6;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --card: #191d25; --line: #2a303b; --track: #242a35; --text: #e8ebf0; --soft: #9aa4b4;
    --good: #5fcf98; --bad: #f28484; --rest: #5b6575;
    --series-0: #6c92f4; --series-1: #eebb55; --series-2: #52bf90; --series-3: #b58e74;
    --series-4: #f094b7; --series-5: #52c3dc; --series-6: #a783ec;
  }
}
* { box-sizing: border-box; margin: 0; padding: 0; }
body {
  max-width: 1100px; margin: auto; padding: clamp(24px, 5vw, 48px) clamp(12px, 3vw, 28px);
  background: var(--page); color: var(--text); overflow-wrap: anywhere; print-color-adjust: exact;
  font: 14px/1.45 Inter, system-ui, sans-serif;
}
ol, ul { list-style: none; }
code { font: 0.92em ui-monospace, Menlo, Consolas, monospace; }
h1 { font-size: clamp(22px, 4.4vw, 32px); line-height: 1.2; letter-spacing: -0.02em; margin: 4px 0 6px; }
h2 { font-size: 15px; font-weight: 600; }
header { margin-bottom: 24px; }
header p, footer, dt, .heading p, .details, .remark, .legend, .chart, .empty { color: var(--soft); }
header .brand { color: var(--series-0); font-weight: 600; }
footer { margin-top: 24px; font-size: 12.5px; }
.tags, .legend { display: flex; flex-wrap: wrap; gap: 4px 16px; margin-top: 10px; font-size: 12.5px; }
.tags { gap: 6px; }
.tags li { padding: 2px 10px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
.legend i { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 3px; }

main { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 16px; }
.wide { grid-column: 1 / -1; }
section, .tiles { border: 1px solid var(--line); border-radius: 12px; background: var(--card); break-inside: avoid; }
section { padding: 18px clamp(14px, 2.4vw, 22px); }
.heading { display: flex; flex-wrap: wrap; align-items: baseline; justify-content: space-between; gap: 0 16px; margin-bottom: 12px; }
.heading p { font-size: 12.5px; }
.empty { padding: 22px 12px; border: 1px dashed var(--line); border-radius: 8px; text-align: center; }

.tiles { display: grid; grid-template-columns: repeat(6, minmax(0, 1fr)); gap: 1px; overflow: hidden; background: var(--line); }
.tiles div { padding: 16px clamp(14px, 2vw, 22px); background: var(--card); font-size: 12.5px; }
.tiles dt + dd { font-size: 26px; font-weight: 650; letter-spacing: -0.02em; }
.tiles dd + dd, .absent dd { color: var(--soft); }
.added { color: var(--good); }
.removed { color: var(--bad); }

.chart { container-type: inline-size; }
.chart svg { display: none; width: 100%; height: auto; font: inherit; font-size: 11.5px; }
@container (width < 400px) { .chart .small { display: block; } }
@container (400px <= width < 600px) { .chart .medium { display: block; } }
@container (600px <= width < 850px) { .chart .large { display: block; } }
@container (850px <= width) { .chart .huge { display: block; } }
.chart rect:has(title):hover { stroke: var(--text); }

.list li { display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 1px 16px; padding: 8px 0; border-top: 1px solid var(--line); }
.list li:last-child { padding-bottom: 0; }
.name, .details { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.figure, .remark { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.figure { font-weight: 600; font-size: 13px; }
.details, .remark { font-size: 12.5px; }
.details bdi + bdi::before { content: "· "; }
.sessions .name { font-weight: 500; }
.sessions .details { white-space: normal; }
.sessions .details bdi { display: inline-block; }
.id { user-select: all; }
.share { display: inline-block; width: 3.2em; }
.meter { display: inline-flex; width: 56px; height: 6px; border-radius: 3px; overflow: hidden; background: var(--track); vertical-align: 1px; }
.meter i { background: var(--bad); }

@media (width < 980px) { .tiles { grid-template-columns: repeat(3, minmax(0, 1fr)); } }
@media (width < 760px) {
  main { grid-template-columns: minmax(0, 1fr); gap: 12px; }
  /* A touch screen has no tooltip to show the rest. */
  .name { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; white-space: normal; }
  .sessions .details bdi:has(.id) { display: block; }
  .details bdi:has(.id)::before { content: none; }
}
@media (width < 480px) { .tiles { grid-template-columns: repeat(2, minmax(0, 1fr)); } }
`;
