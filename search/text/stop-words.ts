/** English words that hold a question together and say nothing of its subject. They are indexed, for phrases. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are aren as at be because been before being between both but by can
  could couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here
  hers herself him himself his how i if in into is isn it its itself just ll m me more most my myself no nor not of on
  once only or other our ours own re s same she should shouldn so some such t than that the their theirs them
  themselves then there these they this those through to too until us ve very was wasn we were weren what when where
  which while who whom whose why will with would wouldn you your yours`.split(/\s+/),
);
