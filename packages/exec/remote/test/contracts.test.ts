import BashShell from '@dsh/shell/bash'
import { startHarness } from '@dsh/testkit'
import { describe } from 'vitest'
import { testFsContract } from '../../fs/test/contract.ts'
import { testShellContract } from '../../shell/test/contract.ts'
import { testSubprocessContract } from '../../subprocess/test/contract.ts'
import * as ssh from '../src/ssh.ts'
import { lacksSshd, startSshd } from './sshd.ts'

async function createContext() {
  const { config } = await startSshd()
  const { ctx } = await startHarness()
  await ctx.plugin(ssh, config)
  await ctx.inject(['fs', 'subprocess'], () => {})
  await ctx.plugin(BashShell)
  return ctx
}

describe.skipIf(lacksSshd)('over SSH', () => {
  testFsContract(createContext)
  testSubprocessContract(createContext)
  testShellContract(createContext)
})
