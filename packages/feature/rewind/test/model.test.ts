import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createTempDirectory } from '@dsh/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createFixture, createFillerFiles, createShellCall, createWriteCall, readDirectoryTree } from './fixture.ts'

/** File contents by path. */
type Model = Map<string, string>

const PATHS = ['a', 'b', 'x/a', 'x/b', 'x/deep/a', 'y/a']
const operationArbitrary = fc.record({
  actor: fc.constantFrom('command', 'command', 'tool', 'user'),
  kind: fc.constantFrom('write', 'write', 'delete', 'rename', 'deleteDirectory', 'renameDirectory'),
  path: fc.constantFrom(...PATHS),
  target: fc.constantFrom(...PATHS),
})
const turnsArbitrary = fc.array(fc.array(operationArbitrary, { minLength: 1, maxLength: 5 }), {
  minLength: 1,
  maxLength: 3,
})

/** Applies an operation to both the directory `root` and `model`. */
function applyOperation(root: string, model: Model, { kind, path, target }, content: string): void {
  const movePath = (source: string, destination: string) => {
    if (source === destination || !model.has(source)) return
    model.set(destination, model.get(source)!).delete(source)
  }
  const directoryPaths = [...model.keys()].filter((key) => key.startsWith('x/'))
  mkdirSync(join(root, dirname(kind === 'rename' ? target : path)), { recursive: true })
  if (kind === 'write') {
    writeFileSync(join(root, path), content)
    model.set(path, content)
  } else if (kind === 'delete') {
    rmSync(join(root, path), { force: true })
    model.delete(path)
  } else if (kind === 'rename' && model.has(path)) {
    renameSync(join(root, path), join(root, target))
    movePath(path, target)
  } else if (kind === 'deleteDirectory') {
    rmSync(join(root, 'x'), { recursive: true, force: true })
    for (const key of directoryPaths) model.delete(key)
  } else if (kind === 'renameDirectory' && directoryPaths.length) {
    rmSync(join(root, 'y'), { recursive: true, force: true })
    for (const key of model.keys()) if (key.startsWith('y/')) model.delete(key)
    renameSync(join(root, 'x'), join(root, 'y'))
    for (const key of directoryPaths) movePath(key, `y${key.slice(1)}`)
  }
}

function readModel(root: string): Model {
  const files = Object.entries<string>(readDirectoryTree(root)).filter(
    ([path, text]) => text.includes(' ') && !path.startsWith('filler'),
  )
  return new Map(files.map(([path, text]) => [path, text.split(' ')[1]!]))
}

const listDifferences = (a: Model, b: Model): string[] =>
  [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path))

test.each([
  ['scanned', 0],
  ['watched', 320],
])(
  "in a %s workspace, rewind reverts only the agent's operations and undo reapplies them",
  async (_, fillerCount) => {
    const property = fc.property(turnsArbitrary, fc.nat(), async (turns, turnChoice) => {
      const model: Model = new Map(PATHS.slice(0, 5).map((path) => [path, path]))
      const fixture = await createFixture({ ...Object.fromEntries(model), ...createFillerFiles(fillerCount) })
      const { ctx, id, cwd } = fixture
      const history: { turn: number; isUser: boolean; before: Model; after: Model }[] = []
      const record = (turn: number, operation, mutate = applyOperation) => {
        const before = new Map(model)
        mutate(cwd, model, operation, `v${history.length}`)
        history.push({ turn, isUser: operation.actor === 'user', before, after: new Map(model) })
        return ''
      }
      fixture.registerTool('operate', ({ command }) => record(...(JSON.parse(command) as [number, object])))
      for (const [index, operations] of turns.entries()) {
        const turn = index + 1
        const steps = operations.flatMap((operation, step): unknown[] => {
          if (operation.actor === 'user') return [() => record(turn, operation)]
          if (operation.actor === 'command')
            return [{ name: 'operate', args: { command: JSON.stringify([turn, operation]) } }]
          const content = `tool${turn}-${step}`
          return [
            { name: 'read', args: { file_path: operation.path } },
            createWriteCall(operation.path, content),
            () => record(turn, operation, () => void model.set(operation.path, content)),
          ]
        })
        await fixture.runTurn(createShellCall('true'), ...steps)
      }
      expect(readModel(cwd)).toEqual(model)

      const turn = (turnChoice % turns.length) + 1
      const rewound = history.filter((entry) => entry.turn >= turn)
      const { kept, failed, skipped } = await ctx.rewind.apply(id, turn, { scope: 'files' })
      expect([...failed, ...skipped]).toEqual([])
      const actual = readModel(cwd)
      const userPaths = new Set(
        rewound.flatMap(({ isUser, before, after }) => (isUser ? listDifferences(before, after) : [])),
      )
      if (!userPaths.size) expect(actual).toEqual(rewound[0]!.before)
      for (const path of new Set([
        ...rewound.flatMap(({ before }) => [...before.keys()]),
        ...model.keys(),
        ...actual.keys(),
      ])) {
        const changes = rewound.filter(({ before, after }) => before.get(path) !== after.get(path))
        const lastUserChange = changes.findLast(({ isUser }) => isUser)
        const conflict = kept.find((file) => file.path === path)
        const expected = conflict ? model : (lastUserChange?.after ?? rewound[0]!.before)
        expect(actual.get(path), path).toBe(expected.get(path))
        if (conflict?.reason === 'edited') expect(userPaths).toContain(path)
      }
      await ctx.rewind.undo(id)
      expect(readModel(cwd)).toEqual(model)

      const agentChanges = history.filter(
        ({ isUser, before, after }) => !isUser && listDifferences(before, after).length,
      )
      const { steps } = await ctx.rewind.steps(id)
      const fileSteps = steps.filter(({ calls, files }) => calls.length && files.length)
      expect(fileSteps.map(({ files }) => files.map(({ path }) => path))).toEqual(
        agentChanges.map(({ before, after }) => listDifferences(before, after).sort()),
      )
      const commandIndex = fileSteps.findLastIndex(({ calls }) => calls[0]!.name === 'operate')
      if (commandIndex < 0) return
      const outputDirectory = createTempDirectory()
      await ctx.rewind.materialize(id, fileSteps[commandIndex]!.step, outputDirectory)
      expect(readModel(outputDirectory)).toEqual(agentChanges[commandIndex]!.after)
    })
    await fc.assert(property, { seed: 18, numRuns: 25, endOnFailure: true })
  },
  120_000,
)
