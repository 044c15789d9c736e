import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:https'
import type { AddressInfo } from 'node:net'
import { Machine } from '@dsh/testkit'
import { expect, onTestFinished, test } from 'vitest'

test.skipIf(process.platform === 'win32')(
  'an untrusted certificate fails without a retry, and names the fix',
  async () => {
    const testEnvironment = new Machine()
    const options = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost'
    execFileSync('openssl', options.split(' '), { cwd: testEnvironment.cwd, stdio: 'ignore' })
    const server = createServer({ key: testEnvironment.read('key'), cert: testEnvironment.read('cert') })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    testEnvironment.env.DEEPSEEK_BASE_URL = `https://127.0.0.1:${(server.address() as AddressInfo).port}`

    const { code, stderr } = await testEnvironment.headless('Hi')
    expect([code, stderr]).toEqual([1, expect.stringContaining('NODE_EXTRA_CA_CERTS')])
    expect(stderr).not.toContain('Will retry')
  },
)
