// Preloaded into each timed process, ours and the baselines alike. It reports the peak resident size on descriptor 3.
process.on('exit', () => require('node:fs').writeSync(3, String(process.resourceUsage().maxRSS)));
