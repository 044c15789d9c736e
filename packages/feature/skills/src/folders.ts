import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { dshHomePath, expandHome } from '@dsh/boot'
import { findProjectRoot } from '@dsh/fs'
import type { Context } from 'cordis'
import * as z from 'zod'
import type { SkillReader, SkillRoot } from './reader.ts'
import type {} from './service.ts'
import type { Skill } from './skill.ts'

export const name = 'skill-filesystem'
export const inject = ['skills', 'fs']

export const Config = z
  .strictObject({
    /** Additional skill directories. */
    customSkillDirs: z
      .array(z.string().regex(/^(~[/\\]|[/\\]|[A-Za-z]:)/, 'must be absolute or start with ~/'))
      .default([]),
  })
  .prefault({})

const PROJECT_RANKS = { '.dsh': 100, '.agents': 200, '.claude': 210 }

/** Provides the `<name>/SKILL.md` directories of the project and the user. */
export function apply(ctx: Context, { customSkillDirs }: z.output<typeof Config>): void {
  const userRoots = [
    ...customSkillDirs.map((dir) => ({
      dir: resolve(homedir(), expandHome(dir)),
      rank: 300,
      source: 'custom',
    })),
    { dir: join(ctx.get('launch')?.home ?? dshHomePath(), 'skills'), rank: 400, source: 'user' },
    { dir: join(homedir(), '.agents', 'skills'), rank: 500, source: 'user' },
    { dir: join(homedir(), '.claude', 'skills'), rank: 510, source: 'user' },
  ]
  let reader: Promise<SkillReader> | undefined

  async function findProjectRoots(cwd: string): Promise<SkillRoot[]> {
    const { fs } = ctx
    const project = await findProjectRoot(fs, cwd)
    const roots = [...new Set([cwd, project])]
      .flatMap((directory) =>
        Object.entries(PROJECT_RANKS).map(([configDirectory, rank]) => ({
          dir: join(directory, configDirectory, 'skills'),
          rank,
        })),
      )
      .filter(({ dir }) => !userRoots.some((root) => root.dir === dir))
    const existingRoots: SkillRoot[] = []
    for (const root of roots) {
      // A checkout may contain anything at these paths, such as a symlink loop.
      const stat = await fs
        .resolve(root.dir)
        .then((target) => fs.stat(target))
        .catch(() => undefined)
      if (stat?.type === 'directory') existingRoots.push({ ...root, source: 'project', project })
    }
    return existingRoots
  }

  ctx.skills.registerProvider(() => ({
    name: 'filesystem',
    async list({ cwd }) {
      const roots = [...(cwd ? await findProjectRoots(cwd) : []), ...userRoots.filter(({ dir }) => existsSync(dir))]
      if (!roots.length) return []
      reader ??= import('./reader.ts').then(({ SkillReader }) => new SkillReader(ctx))
      return (await reader).listCandidates(roots)
    },
    get: async ({ locator }) => locator as Skill,
  }))
}
