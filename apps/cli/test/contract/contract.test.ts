import { describe, test } from 'vitest'
import { acp } from './acp.ts'
import type { Capability } from './driver.ts'
import { embedding } from './embedding.ts'
import { createFixture } from './fixture.ts'
import { headless } from './headless.ts'
import { SCENARIOS } from './scenarios.ts'
import { terminal } from './terminal.ts'
import { web } from './web.ts'

for (const app of [web, terminal, acp, headless, embedding]) {
  const isSupported = (capability: Capability): boolean => !(capability in app.unsupported)
  describe(app.name, () => {
    for (const scenario of SCENARIOS.filter(({ requires = [] }) => requires.every(isSupported)))
      test(scenario.title, async () => scenario.run(await createFixture(app), isSupported))
  })
}
