export type SearchResult = { outcome: 'passes-at-end' | 'fails-at-start' } | { outcome: 'found'; step: number }

/** Finds a step from 1 to `stepCount` that fails although its predecessor passes. Step 0 is the initial state. */
export async function findFailingStep(
  stepCount: number,
  isPassing: (step: number) => Promise<boolean>,
): Promise<SearchResult> {
  if (await isPassing(stepCount)) return { outcome: 'passes-at-end' }
  if (!stepCount || !(await isPassing(0))) return { outcome: 'fails-at-start' }
  let passingStep = 0
  let failingStep = stepCount
  while (failingStep - passingStep > 1) {
    const step = Math.floor((passingStep + failingStep) / 2)
    if (await isPassing(step)) passingStep = step
    else failingStep = step
  }
  return { outcome: 'found', step: failingStep }
}
