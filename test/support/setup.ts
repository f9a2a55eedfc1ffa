import fc from 'fast-check';

// Properties are seeded, so a failure repeats. PROPERTY_SEED explores other cases.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 20_260_901) });
